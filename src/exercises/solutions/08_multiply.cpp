// Multiply every row of `a` with every row of `b`: c[row][col] is the sum, over k, of
// a[row][k] * b[col][k]. So `a` is rows x depth, `b` is cols x depth, and `c` is rows x cols.
//
//   a  1 2    b  1 0    c  1 3 2
//      3 4       1 1       3 7 4
//                0 1
//
// Give each side x side patch of `c` a block, with a thread for each element. Step along the depth
// with a tile of `a` and a tile of `b`. `side` is from 1 to 32; the banks are judged at 32.
//
// Budget: a block loads each value that it needs once, coalesced; two dynamic tiles, each with at
// most one spare column; one pass for each shared access.
// Read first: lesson 7 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void multiply(float* c, const float* a, const float* b, int rows, int cols, int depth,
                         int side) {
  HIP_DYNAMIC_SHARED(float, tiles)
  const int pitch = side + 1;
  float* const tile_a = tiles;
  float* const tile_b = tiles + side * pitch;

  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  float sum = 0;
  for (int start = 0; start < depth; start += side) {
    const bool inside = start + x < depth;
    tile_a[y * pitch + x] = inside && top + y < rows ? a[(top + y) * depth + start + x] : 0;
    tile_b[y * pitch + x] = inside && left + y < cols ? b[(left + y) * depth + start + x] : 0;
    __syncthreads();
    for (int k = 0; k < side; ++k) sum += tile_a[y * pitch + k] * tile_b[x * pitch + k];
    __syncthreads();  // Before the tiles are refilled.
  }
  if (top + y < rows && left + x < cols) c[(top + y) * cols + left + x] = sum;
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int side) {
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  const size_t bytes = 2 * sizeof(float) * side * (side + 1);
  hipLaunchKernelGGL(multiply, grid, dim3(side, side), bytes, nullptr, c, a, b, rows, cols, depth,
                     side);
}
