// Sum each run of `threads` integers in one block of that many threads: block b writes out[b]. The
// last run can be short.
//
//   in   1 2 3  4 5 6  7    threads = 3
//   out  6      15     7
//
// `threads` is from 1 to 1024, and need not be a power of two.
//
// Budget: each value is loaded once; at most an int of dynamic shared memory for each thread; no
// atomics; for 1000 threads, at most 250 bank passes a block. One thread adding alone takes more.
// A last warp may be short of lanes, so a shuffle must not read beyond the block.
// Read first: lesson 11 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void sum_blocks(int* out, const int* in, int count) {
  // TODO: halve the number of partial sums until one is left.
}

void launch(int* out, const int* in, int count, int threads) {
  // TODO: launch blocks of `threads`.
}
