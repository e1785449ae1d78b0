// Remove the same conflicts with no gap at all: the tile is exactly side x side floats. Keep each
// element in its row, but choose where in the row it lies.
//
//   side = 3    patch  1 2 3    one possible tile  1 2 3
//                      4 5 6                       6 4 5
//                      7 8 9                       8 9 7
//
// `side` is from 1 to 32, and need not be a power of two. The banks are judged at 32.
//
// Budget: as before, with not one spare byte.
// Read first: lessons 5 and 6 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__device__ int slot(int row, int col, int side) {
  return row * side + (col + row) % side;
}

__global__ void transpose(float* out, const float* in, int rows, int cols, int side) {
  HIP_DYNAMIC_SHARED(float, tile)
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  if (top + y < rows && left + x < cols) {
    tile[slot(y, x, side)] = in[(top + y) * cols + left + x];
  }
  __syncthreads();
  if (left + y < cols && top + x < rows) {
    out[(left + y) * rows + top + x] = tile[slot(x, y, side)];
  }
}

void launch(float* out, const float* in, int rows, int cols, int side) {
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  const size_t bytes = sizeof(float) * side * side;
  hipLaunchKernelGGL(transpose, grid, dim3(side, side), bytes, nullptr, out, in, rows, cols, side);
}
