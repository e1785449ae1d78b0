// A flat block, the weights first, a padded tile, and no zeros: the sum skips what lies outside.
#include <hip/hip_runtime.h>

__global__ void convolve(float* out, const float* in, const float* weights, int rows, int cols,
                         int radius) {
  HIP_DYNAMIC_SHARED(float, mask)
  const int width = 2 * radius + 1;
  const int span = 16 + 2 * radius;
  float* const tile = mask + width * width;
  const int top = static_cast<int>(blockIdx.x) * 16 - radius;
  const int left = static_cast<int>(blockIdx.y) * 16 - radius;
  const auto inside = [=](int y, int x) {
    return top + y >= 0 && top + y < rows && left + x >= 0 && left + x < cols;
  };
  for (int i = threadIdx.x; i < span * span; i += 256) {
    const int y = i / span;
    const int x = i % span;
    if (inside(y, x)) tile[y * (span + 1) + x] = in[(top + y) * cols + left + x];
    if (i < width * width) mask[i] = weights[i];
  }
  __syncthreads();
  const int own_y = threadIdx.x / 16;
  const int own_x = threadIdx.x % 16;
  if (!inside(own_y + radius, own_x + radius)) return;
  float sum = 0;
  for (int i = 0; i < width * width; ++i) {
    const int y = own_y + i / width;
    const int x = own_x + i % width;
    if (inside(y, x)) sum = fmaf(mask[i], tile[y * (span + 1) + x], sum);
  }
  out[(top + radius + own_y) * cols + left + radius + own_x] = sum;
}

void launch(float* out, const float* in, const float* weights, int rows, int cols, int radius) {
  const int floats = (2 * radius + 1) * (2 * radius + 1) + (16 + 2 * radius) * (17 + 2 * radius);
  hipLaunchKernelGGL(convolve, dim3(rows / 16 + 1, cols / 16 + 1), 256, sizeof(float) * floats,
                     nullptr, out, in, weights, rows, cols, radius);
}
