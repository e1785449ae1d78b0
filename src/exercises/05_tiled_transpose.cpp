// Transpose a matrix of any shape, as in exercise 2, but with the loads and the stores both
// coalesced. Give each side x side patch a block, which turns it in a dynamic tile.
//
//   in  1 2 | 3    out  1 4    side = 2
//       4 5 | 6         2 5
//                       ---
//                       3 6
//
// `side` is from 1 to 32, so a block can have a thread for each element of its patch.
//
// Budget: no more sectors than a copy takes; a dynamic tile, with at most one spare column.
// Read first: lesson 4 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void transpose(float* out, const float* in, int rows, int cols, int side) {
  // TODO: read the patch by rows, and write the transposed patch by rows.
}

void launch(float* out, const float* in, int rows, int cols, int side) {
  // TODO: a block for each patch, and the bytes for its tile.
}
