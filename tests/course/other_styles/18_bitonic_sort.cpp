// Swaps in shared memory throughout, with __syncwarp where the pairs stay within a warp.
#include <hip/hip_runtime.h>

__global__ void sort(int* out, const int* in, int cols) {
  HIP_DYNAMIC_SHARED(int, row)
  const int t = threadIdx.x;
  row[t] = in[blockIdx.x * cols + t];
  for (int run = 2; run <= cols; run *= 2) {
    for (int stride = run / 2; stride > 0; stride /= 2) {
      const bool wide_step_just_ended = 2 * stride == warpSize && run > warpSize;
      if (stride >= warpSize || wide_step_just_ended) {
        __syncthreads();
      } else {
        __syncwarp();
      }
      const int partner = t ^ stride;
      if (partner > t && (row[t] > row[partner]) == ((t & run) == 0)) {
        const int own = row[t];
        row[t] = row[partner];
        row[partner] = own;
      }
    }
  }
  __syncthreads();
  out[blockIdx.x * cols + t] = row[t];
}

void launch(int* out, const int* in, int rows, int cols) {
  hipLaunchKernelGGL(sort, rows, cols, sizeof(int) * cols, nullptr, out, in, cols);
}
