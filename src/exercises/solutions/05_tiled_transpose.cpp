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
  HIP_DYNAMIC_SHARED(float, tile)
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  if (top + y < rows && left + x < cols) {
    tile[y * side + x] = in[(top + y) * cols + left + x];
  }
  __syncthreads();
  if (left + y < cols && top + x < rows) {
    out[(left + y) * rows + top + x] = tile[x * side + y];
  }
}

void launch(float* out, const float* in, int rows, int cols, int side) {
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  const size_t bytes = sizeof(float) * side * side;
  hipLaunchKernelGGL(transpose, grid, dim3(side, side), bytes, nullptr, out, in, rows, cols, side);
}
