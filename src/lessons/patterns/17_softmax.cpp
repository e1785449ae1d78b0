// The step before exercise 17: it loads the row three times, and each tree has its own scratch
// space.
#include <hip/hip_runtime.h>

#include <cmath>

constexpr int threads = 256;

enum class By { maximum, sum };

// Combines the values of all threads in a tree, and gives each thread the result.
__device__ float reduce(float value, By by, float* scratch) {
  const int t = threadIdx.x;
  scratch[t] = value;
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) {
      value = by == By::sum ? value + scratch[t + half] : fmaxf(value, scratch[t + half]);
      scratch[t] = value;
    }
  }
  __syncthreads();
  return scratch[0];
}

__global__ void softmax(float* out, const float* in, int cols) {
  __shared__ float for_maximum[threads];
  __shared__ float for_sum[threads];
  const int t = threadIdx.x;
  const float* const values = in + blockIdx.x * cols;
  float* const shares = out + blockIdx.x * cols;

  float largest = -INFINITY;
  for (int col = t; col < cols; col += threads) largest = fmaxf(largest, values[col]);
  largest = reduce(largest, By::maximum, for_maximum);

  float total = 0;
  for (int col = t; col < cols; col += threads) total += expf(values[col] - largest);
  total = reduce(total, By::sum, for_sum);

  for (int col = t; col < cols; col += threads) shares[col] = expf(values[col] - largest) / total;
}

void launch(float* out, const float* in, int rows, int cols) {
  hipLaunchKernelGGL(softmax, rows, threads, 0, nullptr, out, in, cols);
}
