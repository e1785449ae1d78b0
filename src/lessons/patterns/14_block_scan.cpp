// The step before exercise 14: a scan in one buffer, which needs two barriers in each round.
#include <hip/hip_runtime.h>

__global__ void scan_blocks(int* out, const int* in, int count) {
  HIP_DYNAMIC_SHARED(int, sums)
  const int threads = blockDim.x;
  const int t = threadIdx.x;
  const int i = blockIdx.x * threads + t;
  int sum = i < count ? in[i] : 0;
  for (int reach = 1; reach < threads; reach *= 2) {
    sums[t] = sum;
    __syncthreads();  // Every slot is written before any is read.
    if (t >= reach) sum += sums[t - reach];
    __syncthreads();  // Every slot is read before the next round overwrites it.
  }
  if (i < count) out[i] = sum;
}

void launch(int* out, const int* in, int count, int threads) {
  const int blocks = (count + threads - 1) / threads;
  const size_t bytes = sizeof(int) * threads;
  hipLaunchKernelGGL(scan_blocks, blocks, threads, bytes, nullptr, out, in, count);
}
