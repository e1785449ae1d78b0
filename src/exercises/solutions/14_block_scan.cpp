// Scan each run of `threads` integers in one block of that many threads: an output is the sum of
// its run's values so far, its own included. The last run can be short.
//
//   in   1 2 3  4 5  6  7    threads = 3
//   out  1 3 6  4 9 15  7
//
// `threads` is from 1 to 1024, and need not be a power of two.
//
// Budget: each value is loaded once, coalesced; at most two ints of dynamic shared memory for each
// thread; no atomics; for 1024 threads, at most 12 barriers and 1500 bank passes a block.
// Read first: "Scan of one block" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void scan_blocks(int* out, const int* in, int count) {
  HIP_DYNAMIC_SHARED(int, buffers)
  const int threads = blockDim.x;
  const int t = threadIdx.x;
  const int i = blockIdx.x * threads + t;
  int start = 0;  // Of this round's buffer.
  int sum = i < count ? in[i] : 0;
  // With a constant bound, the loop unrolls, and no round has to work out its buffer.
#pragma unroll
  for (int reach = 1; reach < 1024; reach *= 2) {
    if (reach >= threads) break;
    buffers[start + t] = sum;
    __syncthreads();
    if (t >= reach) sum += buffers[start + t - reach];
    // A slow thread may still be reading this buffer, so the next round writes the other one.
    start = threads - start;
  }
  if (i < count) out[i] = sum;
}

void launch(int* out, const int* in, int count, int threads) {
  const int blocks = (count + threads - 1) / threads;
  const size_t bytes = 2 * sizeof(int) * threads;
  hipLaunchKernelGGL(scan_blocks, blocks, threads, bytes, nullptr, out, in, count);
}
