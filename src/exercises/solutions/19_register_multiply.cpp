// Multiply two matrices: c[row][col] is the sum, over k, of a[row][k] * b[k][col]. So `a` is
// rows x depth, `b` is depth x cols (unlike in exercise 8), and `c` is rows x cols.
//
//   a  1 2    b  1 1 0    c  1 3 2
//      3 4       0 1 1       3 7 4
//
// Give each side x side patch of `c` a block, and each thread share x share of its elements. Step
// along the depth with a side x step tile of `a` and a step x side tile of `b`. `side` is a
// multiple of `share`, from 4 to 64.
//
// Budget: a block loads each value that it needs once, coalesced; two dynamic tiles, each with at
// most one spare row or column; at most one float is loaded from shared memory for every two
// products.
// Read first: "Several results for each thread" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int share = 4;  // A thread works out share x share results.
constexpr int step = 16;  // Of the depth, for each filling of the tiles.

__global__ void multiply(float* c, const float* a, const float* b, int rows, int cols, int depth,
                         int side) {
  HIP_DYNAMIC_SHARED(float, tile_a)
  float* const tile_b = tile_a + side * step;
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int gap = side / share;  // The block's side, and the distance between a thread's results.

  float sums[share][share] = {};
  for (int start = 0; start < depth; start += step) {
    for (int row = y; row < side; row += gap) {
      for (int k = x; k < step; k += gap) {
        const bool inside = top + row < rows && start + k < depth;
        tile_a[row * step + k] = inside ? a[(top + row) * depth + start + k] : 0;
      }
    }
    for (int k = y; k < step; k += gap) {
      for (int col = x; col < side; col += gap) {
        const bool inside = start + k < depth && left + col < cols;
        tile_b[k * side + col] = inside ? b[(start + k) * cols + left + col] : 0;
      }
    }
    __syncthreads();
    for (int k = 0; k < step; ++k) {
      float from_a[share];
      float from_b[share];
      for (int i = 0; i < share; ++i) from_a[i] = tile_a[(y + i * gap) * step + k];
      for (int j = 0; j < share; ++j) from_b[j] = tile_b[k * side + x + j * gap];
      for (int i = 0; i < share; ++i) {
        for (int j = 0; j < share; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();  // Before the tiles are refilled.
  }

  for (int i = 0; i < share; ++i) {
    for (int j = 0; j < share; ++j) {
      const int row = top + y + i * gap;
      const int col = left + x + j * gap;
      if (row < rows && col < cols) c[row * cols + col] = sums[i][j];
    }
  }
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int side) {
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  const dim3 block(side / share, side / share);
  const size_t bytes = 2 * sizeof(float) * side * step;
  hipLaunchKernelGGL(multiply, grid, block, bytes, nullptr, c, a, b, rows, cols, depth, side);
}
