// Count how often each value occurs. Every value is from 0 to bins - 1, and `counts` starts as
// zeros.
//
//   values  2 0 2 2 1    bins = 4
//   counts  1 1 3 0
//
// Each block of `threads` takes `values_per_block` values, counts them in shared memory, and then
// adds its counts to the global ones. `bins` is from 1 to 3000.
//
// Budget: each value is loaded once, coalesced; dynamic shared memory for the bins and no more; at
// most one global atomic for each bin of each block.
// Read first: lesson 11 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int threads = 256;
constexpr int values_per_block = 4096;

__global__ void histogram(int* counts, const int* values, int count, int bins) {
  // TODO: clear, count, and hand on.
}

void launch(int* counts, const int* values, int count, int bins) {
  // TODO: the bytes depend on the bins.
}
