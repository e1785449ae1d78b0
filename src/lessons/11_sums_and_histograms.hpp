// A transpose only moves values. Here many threads combine theirs: first within a block, where it
// is cheap, and only then in global memory.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <vector>

#include "runner.hpp"

constexpr unsigned combining_threads = 256;
constexpr unsigned values_per_thread = 16;
constexpr unsigned bins = combining_threads;  // Every value is below this.

// The index of this thread's k-th value.
__device__ inline size_t value_index(unsigned k) {
  return (size_t{blockIdx.x} * values_per_thread + k) * combining_threads + threadIdx.x;
}

__device__ inline unsigned sum_of_own_values(const unsigned* in, size_t count) {
  unsigned sum = 0;
  for (unsigned k = 0; k < values_per_thread; ++k) {
    if (value_index(k) < count) sum += in[value_index(k)];
  }
  return sum;
}

static __global__ void sum_by_atomics(unsigned* total, const unsigned* in, size_t count) {
  for (unsigned k = 0; k < values_per_thread; ++k) {
    if (value_index(k) < count) atomicAdd(total, in[value_index(k)]);
  }
}

// Each round adds the upper half to the lower. The block's size must be a power of two.
static __global__ void sum_by_tree(unsigned* total, const unsigned* in, size_t count) {
  HIP_DYNAMIC_SHARED(unsigned, partial)
  const unsigned t = threadIdx.x;
  partial[t] = sum_of_own_values(in, count);
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

// The same tree within each warp, from register to register. Only the warps' sums are shared.
static __global__ void sum_by_shuffles(unsigned* total, const unsigned* in, size_t count) {
  HIP_DYNAMIC_SHARED(unsigned, partial)
  unsigned sum = sum_of_own_values(in, count);
  for (int half = warpSize / 2; half > 0; half /= 2) sum += __shfl_down(sum, half);
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned warp = 1; warp < blockDim.x / warpSize; ++warp) sum += partial[warp];
    atomicAdd(total, sum);
  }
}

static __global__ void histogram_in_global(unsigned* counts, const unsigned* in, size_t count) {
  for (unsigned k = 0; k < values_per_thread; ++k) {
    if (value_index(k) < count) atomicAdd(&counts[in[value_index(k)]], 1U);
  }
}

// There are as many threads as bins, so each clears one and hands one on.
static __global__ void histogram_in_shared(unsigned* counts, const unsigned* in, size_t count) {
  HIP_DYNAMIC_SHARED(unsigned, partial)
  partial[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned k = 0; k < values_per_thread; ++k) {
    if (value_index(k) < count) atomicAdd(&partial[in[value_index(k)]], 1U);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], partial[threadIdx.x]);
}

inline Combine combine_with(void (*kernel)(unsigned*, const unsigned*, size_t), size_t bytes) {
  return [=](unsigned* out, const unsigned* in, size_t count) {
    const size_t blocks = (count - 1) / values_per_thread / combining_threads + 1;
    hipLaunchKernelGGL(kernel, static_cast<unsigned>(blocks), combining_threads, bytes, nullptr,
                       out, in, count);
  };
}

inline void lesson_sums_and_histograms(Runner& run) {
  const std::vector<unsigned> values = run.random_values_below(bins);
  std::vector<unsigned> total(1);
  std::vector<unsigned> counts(bins);
  for (const unsigned value : values) {
    total[0] += value;  // Unsigned sums wrap, and so are exact in any order.
    ++counts[value];
  }
  const size_t per_thread = sizeof(unsigned) * combining_threads;
  const size_t per_warp = per_thread / run.device.properties.warpSize;
  run.combine("sum: an atomic per value", values, total, combine_with(sum_by_atomics, 0));
  run.combine("sum: a tree", values, total, combine_with(sum_by_tree, per_thread));
  run.combine("sum: shuffles", values, total, combine_with(sum_by_shuffles, per_warp));
  run.combine("histogram in global memory", values, counts, combine_with(histogram_in_global, 0));
  run.combine("histogram in shared memory", values, counts,
              combine_with(histogram_in_shared, per_thread));
}
