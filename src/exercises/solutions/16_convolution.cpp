// Replace each element of a matrix with a weighted sum of the square around it. `weights` is a
// square of width = 2 * radius + 1, and what lies outside the matrix counts as 0:
//
//   out[row][col] = the sum, over y and x below width, of
//                   weights[y][x] * in[row + y - radius][col + x - radius]
//
//   in  1 2 3    weights  0 0 0    out  21 32 3    radius = 1
//       4 5 6             0 1 10        54 65 6
//                         0 0 0
//
// Give each side x side patch a block, with a thread for each output. `radius` is from 0 to 20.
//
// Budget: a block loads each value and each weight that it needs once, and has dynamic room for
// just those, with at most 31 spare columns.
// Read first: "Convolution" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int side = 16;

// A warp reads 16 floats from each of two rows. With the rows 16 banks apart, none of them meet.
__host__ __device__ int pitch_for(int span) {
  return (span + 15) / 32 * 32 + 16;
}

__global__ void convolve(float* out, const float* in, const float* weights, int rows, int cols,
                         int radius) {
  HIP_DYNAMIC_SHARED(float, tile)
  const int span = side + 2 * radius;
  const int width = 2 * radius + 1;
  const int pitch = pitch_for(span);
  float* const held_weights = tile + span * pitch;

  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  for (int tile_row = y; tile_row < span; tile_row += side) {
    for (int tile_col = x; tile_col < span; tile_col += side) {
      const int row = top - radius + tile_row;
      const int col = left - radius + tile_col;
      const bool inside = row >= 0 && row < rows && col >= 0 && col < cols;
      tile[tile_row * pitch + tile_col] = inside ? in[row * cols + col] : 0;
    }
  }
  for (int i = y * side + x; i < width * width; i += side * side) held_weights[i] = weights[i];
  __syncthreads();

  if (top + y >= rows || left + x >= cols) return;  // No barrier is left to miss.
  float sum = 0;
  for (int down = 0; down < width; ++down) {
    for (int across = 0; across < width; ++across) {
      sum += held_weights[down * width + across] * tile[(y + down) * pitch + x + across];
    }
  }
  out[(top + y) * cols + left + x] = sum;
}

void launch(float* out, const float* in, const float* weights, int rows, int cols, int radius) {
  const int span = side + 2 * radius;
  const int width = 2 * radius + 1;
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  const size_t bytes = sizeof(float) * (span * pitch_for(span) + width * width);
  hipLaunchKernelGGL(convolve, grid, dim3(side, side), bytes, nullptr, out, in, weights, rows, cols,
                     radius);
}
