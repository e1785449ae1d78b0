// The step before exercise 24: exercise 19 with 8 x 8 results for each thread, one float at a time.
#include <hip/hip_runtime.h>

constexpr int side = 128;
constexpr int step = 16;
constexpr int threads = 256;

__global__ void __launch_bounds__(threads, 2)
    multiply(float* c, const float* a, const float* b, int cols, int depth) {
  HIP_DYNAMIC_SHARED(float, tile_a)
  float* const tile_b = tile_a + side * step;
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int t = threadIdx.x;
  const int x = t % 16;
  const int y = t / 16;

  float sums[8][8] = {};
  for (int start = 0; start < depth; start += step) {
    for (int i = 0; i < 8; ++i) {
      const int k = 2 * i + t / side;
      tile_a[(y + 16 * i) * step + x] = a[(top + y + 16 * i) * depth + start + x];
      tile_b[k * side + t % side] = b[(start + k) * cols + left + t % side];
    }
    __syncthreads();
    for (int k = 0; k < step; ++k) {
      float from_a[8];
      float from_b[8];
      for (int i = 0; i < 8; ++i) from_a[i] = tile_a[(y + 16 * i) * step + k];
      for (int j = 0; j < 8; ++j) from_b[j] = tile_b[k * side + x + 16 * j];
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) c[(top + y + 16 * i) * cols + left + x + 16 * j] = sums[i][j];
  }
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth) {
  const size_t bytes = 2 * sizeof(float) * side * step;
  hipLaunchKernelGGL(multiply, dim3(cols / side, rows / side), threads, bytes, nullptr, c, a, b,
                     cols, depth);
}
