// The step before exercise 15: one block scans the whole array, while the rest of the GPU idles.
#include <hip/hip_runtime.h>

// Returns the sum of `value` over this thread and those before it. Every thread must call it.
__device__ int scan_block(int value, int* sums) {
  const int t = threadIdx.x;
  for (int reach = 1; reach < static_cast<int>(blockDim.x); reach *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= reach) value += sums[t - reach];
    __syncthreads();
  }
  return value;
}

// One block scans the whole array, a piece at a time. `out` may be `in`.
__global__ void scan_in_one_block(int* out, const int* in, int count) {
  HIP_DYNAMIC_SHARED(int, sums)
  const int threads = blockDim.x;
  const int t = threadIdx.x;
  int carry = 0;  // The sum of all earlier pieces.
  for (int start = 0; start < count; start += threads) {
    const int i = start + t;
    const int sum = carry + scan_block(i < count ? in[i] : 0, sums);
    if (i < count) out[i] = sum;
    if (t == threads - 1) sums[0] = sum;  // Safe only because scan_block ends at a barrier.
    __syncthreads();
    carry = sums[0];
    __syncthreads();
  }
}

void launch(int* out, const int* in, int* /*totals*/, int count, int threads) {
  const size_t bytes = sizeof(int) * threads;
  hipLaunchKernelGGL(scan_in_one_block, 1, threads, bytes, nullptr, out, in, count);
}
