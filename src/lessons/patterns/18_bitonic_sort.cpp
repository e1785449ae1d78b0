// The step before exercise 18: a thread for each pair, and a barrier before every step.
#include <hip/hip_runtime.h>

__global__ void sort_rows(int* out, const int* in, int cols) {
  HIP_DYNAMIC_SHARED(int, held)
  const int t = threadIdx.x;
  for (int col = t; col < cols; col += blockDim.x) held[col] = in[blockIdx.x * cols + col];
  for (int run = 2; run <= cols; run *= 2) {
    for (int stride = run / 2; stride > 0; stride /= 2) {
      __syncthreads();
      const int first = 2 * t - (t & (stride - 1));  // The t-th slot whose `stride` bit is 0.
      const int a = held[first];
      const int b = held[first + stride];
      const bool rising = (first & run) == 0;
      held[first] = rising ? min(a, b) : max(a, b);
      held[first + stride] = rising ? max(a, b) : min(a, b);
    }
  }
  __syncthreads();
  for (int col = t; col < cols; col += blockDim.x) out[blockIdx.x * cols + col] = held[col];
}

void launch(int* out, const int* in, int rows, int cols) {
  const size_t bytes = sizeof(int) * cols;
  hipLaunchKernelGGL(sort_rows, rows, (cols + 1) / 2, bytes, nullptr, out, in, cols);
}
