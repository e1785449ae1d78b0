// Transpose a matrix, with a thread for each element. `in` has `rows` rows of `cols` floats, one
// row after another. `out` has `cols` rows of `rows` floats.
//
//   in  1 2 3    out  1 4
//       4 5 6         2 5
//                     3 6
//
// Use two-dimensional blocks, in a two-dimensional grid. Either side can be any length from 1.
//
// Budget: either the loads or the stores are coalesced. Exercise 5 will manage both.
// Read first: lessons 1 and 2 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void transpose(float* out, const float* in, int rows, int cols) {
  // TODO: work out this thread's row and column, and move its element.
}

void launch(float* out, const float* in, int rows, int cols) {
  // TODO: cover the matrix with blocks.
}
