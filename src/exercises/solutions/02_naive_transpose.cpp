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
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void launch(float* out, const float* in, int rows, int cols) {
  const dim3 block(32, 8);
  const dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  hipLaunchKernelGGL(transpose, grid, block, 0, nullptr, out, in, rows, cols);
}
