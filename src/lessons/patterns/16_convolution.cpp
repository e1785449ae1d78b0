// The step before exercise 16: each thread fetches its whole square from global memory.
#include <hip/hip_runtime.h>

constexpr int side = 16;

__global__ void convolve(float* out, const float* in, const float* weights, int rows, int cols,
                         int radius) {
  const int row = blockIdx.y * side + threadIdx.y;
  const int col = blockIdx.x * side + threadIdx.x;
  if (row >= rows || col >= cols) return;
  const int width = 2 * radius + 1;
  float sum = 0;
  for (int down = 0; down < width; ++down) {
    for (int across = 0; across < width; ++across) {
      const int y = row + down - radius;
      const int x = col + across - radius;
      if (y >= 0 && y < rows && x >= 0 && x < cols) {
        sum += weights[down * width + across] * in[y * cols + x];
      }
    }
  }
  out[row * cols + col] = sum;
}

void launch(float* out, const float* in, const float* weights, int rows, int cols, int radius) {
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  hipLaunchKernelGGL(convolve, grid, dim3(side, side), 0, nullptr, out, in, weights, rows, cols,
                     radius);
}
