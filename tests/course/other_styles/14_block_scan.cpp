// Each warp scans by shuffles, and only the warps' totals are shared.
#include <hip/hip_runtime.h>

__global__ void scan(int* out, const int* in, int count) {
  HIP_DYNAMIC_SHARED(int, of_warp)
  const int t = threadIdx.x;
  const int lane = t % warpSize;
  const int i = blockIdx.x * blockDim.x + t;
  int sum = i < count ? in[i] : 0;
  for (int reach = 1; reach < warpSize; reach *= 2) {
    const int earlier = __shfl_up(sum, reach);
    if (lane >= reach) sum += earlier;
  }
  if (lane == warpSize - 1) of_warp[t / warpSize] = sum;
  __syncthreads();
  for (int warp = 0; warp < t / warpSize; ++warp) sum += of_warp[warp];
  if (i < count) out[i] = sum;
}

void launch(int* out, const int* in, int count, int threads) {
  const size_t bytes = sizeof(int) * (threads / 32 + 1);
  hipLaunchKernelGGL(scan, count / threads + 1, threads, bytes, nullptr, out, in, count);
}
