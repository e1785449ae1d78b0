// Scan an array of any length: out[i] = in[0] + ... + in[i]. Give each piece of `threads` values a
// block. `totals` is device memory for your own use, with room for one int for each piece.
//
//   in   1 2 3   4  5  6   7    threads = 3
//   out  1 3 6  10 15 21  28
//
// `threads` is from 1 to 1024. There can be more pieces than a block has threads.
//
// Budget: at most three launches, all with blocks of `threads`; no atomics. Dynamic shared memory
// for at most two ints for each thread, and two more in case you keep the carry there. Each value
// is loaded at most twice, coalesced. A whole block scans the totals, and not one thread.
// Read first: "Scan of any length" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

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

__global__ void scan_pieces(int* out, const int* in, int* totals, int count) {
  HIP_DYNAMIC_SHARED(int, sums)
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int sum = scan_block(i < count ? in[i] : 0, sums);
  if (i < count) out[i] = sum;
  if (threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = sum;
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

__global__ void add_earlier_pieces(int* out, const int* totals, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x > 0 && i < count) out[i] += totals[blockIdx.x - 1];
}

void launch(int* out, const int* in, int* totals, int count, int threads) {
  const int pieces = (count + threads - 1) / threads;
  const size_t bytes = sizeof(int) * threads;
  hipLaunchKernelGGL(scan_pieces, pieces, threads, bytes, nullptr, out, in, totals, count);
  hipLaunchKernelGGL(scan_in_one_block, 1, threads, bytes, nullptr, totals, totals, pieces);
  hipLaunchKernelGGL(add_earlier_pieces, pieces, threads, 0, nullptr, out, totals, count);
}
