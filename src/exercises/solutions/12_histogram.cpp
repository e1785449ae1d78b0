// Count how often each value occurs. Every value is from 0 to bins - 1, and `counts` starts as
// zeros.
//
//   values  2 0 2 2 1    bins = 4
//   counts  1 1 3 0
//
// Each block of `threads` takes `values_per_block` values, counts them in shared memory, and then
// adds its counts to the global ones. `bins` is from 1 to 3000.
//
// Budget: each value is loaded once, coalesced; dynamic shared memory for the bins and no more; at
// most one global atomic for each bin of each block.
// Read first: lesson 11 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int threads = 256;
constexpr int values_per_block = 4096;

__global__ void histogram(int* counts, const int* values, int count, int bins) {
  HIP_DYNAMIC_SHARED(int, own_counts)
  const int t = threadIdx.x;
  const int first = blockIdx.x * values_per_block;
  const int end = min(first + values_per_block, count);
  for (int bin = t; bin < bins; bin += threads) own_counts[bin] = 0;
  __syncthreads();
  for (int i = first + t; i < end; i += threads) atomicAdd(&own_counts[values[i]], 1);
  __syncthreads();
  for (int bin = t; bin < bins; bin += threads) atomicAdd(&counts[bin], own_counts[bin]);
}

void launch(int* counts, const int* values, int count, int bins) {
  const int blocks = (count + values_per_block - 1) / values_per_block;
  const size_t bytes = sizeof(int) * bins;
  hipLaunchKernelGGL(histogram, blocks, threads, bytes, nullptr, counts, values, count, bins);
}
