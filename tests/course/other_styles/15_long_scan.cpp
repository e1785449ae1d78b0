// The first launch only sums, the totals are scanned without their own, and the last launch scans.
#include <hip/hip_runtime.h>

// Leaves the scan of all threads' values in `slots`.
__device__ void scan(int* slots, int value) {
  const unsigned t = threadIdx.x;
  __syncthreads();
  slots[t] = value;
  for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
    __syncthreads();
    const int earlier = t >= reach ? slots[t - reach] : 0;
    __syncthreads();
    slots[t] += earlier;
  }
  __syncthreads();
}

__global__ void sum_pieces(int* totals, const int* in, int count) {
  HIP_DYNAMIC_SHARED(int, slots)
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  scan(slots, i < count ? in[i] : 0);
  if (threadIdx.x == 0) totals[blockIdx.x] = slots[blockDim.x - 1];
}

__global__ void find_starts(int* totals, int count) {
  HIP_DYNAMIC_SHARED(int, slots)
  for (int first = 0, carry = 0; first < count; first += blockDim.x) {
    const int i = first + threadIdx.x;
    const int own = i < count ? totals[i] : 0;
    scan(slots, own);
    if (i < count) totals[i] = carry + slots[threadIdx.x] - own;
    carry += slots[blockDim.x - 1];
  }
}

__global__ void scan_pieces(int* out, const int* in, const int* starts, int count) {
  HIP_DYNAMIC_SHARED(int, slots)
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  scan(slots, i < count ? in[i] : 0);
  if (i < count) out[i] = starts[blockIdx.x] + slots[threadIdx.x];
}

void launch(int* out, const int* in, int* totals, int count, int threads) {
  const int pieces = (count - 1) / threads + 1;
  const size_t bytes = sizeof(int) * threads;
  hipLaunchKernelGGL(sum_pieces, pieces, threads, bytes, nullptr, totals, in, count);
  hipLaunchKernelGGL(find_starts, 1, threads, bytes, nullptr, totals, pieces);
  hipLaunchKernelGGL(scan_pieces, pieces, threads, bytes, nullptr, out, in, totals, count);
}
