// Sort each row of a matrix of integers, smallest first. Give each row a block.
//
//   in  3 -1 4 3    out  -1 3 3 4
//       9  2 6 5          2 5 6 9
//
// `cols` is a power of two, from 1 to 1024. Values can be equal.
//
// Budget: each value is loaded once and stored once, coalesced; at most two ints of dynamic shared
// memory for each column; no atomics; for 1024 columns, at most 32 barriers and 16,000 bank passes
// a block, with no bank conflict.
// Read first: "Bitonic sort" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void sort_rows(int* out, const int* in, int cols) {
  // TODO: the lesson's steps, with a barrier only where a pair spans two warps.
}

void launch(int* out, const int* in, int rows, int cols) {
  // TODO: a block for each row.
}
