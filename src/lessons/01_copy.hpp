// A transpose moves the same bytes as a copy, so a copy's speed is the most it can hope for.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "runner.hpp"

constexpr int copy_threads = 256;
constexpr int floats_per_thread = 4;

// The index of this thread's k-th float. Neighbouring threads get neighbouring floats.
__device__ inline size_t copy_index(int k) {
  return (size_t{blockIdx.x} * floats_per_thread + k) * copy_threads + threadIdx.x;
}

// For all the compiler knows, `out` overlaps `in`, so each load waits for the store before it.
static __global__ void copy_plain(float* out, const float* in, size_t count) {
  for (int k = 0; k < floats_per_thread; ++k) {
    if (copy_index(k) < count) out[copy_index(k)] = in[copy_index(k)];
  }
}

// Shared memory cannot overlap `in`, so all four loads are in flight together.
static __global__ void copy_through_shared(float* out, const float* in, size_t count) {
  __shared__ float held[floats_per_thread][copy_threads];
  for (int k = 0; k < floats_per_thread; ++k) {
    if (copy_index(k) < count) held[k][threadIdx.x] = in[copy_index(k)];
  }
  __syncthreads();  // Not needed here, but a transpose will pay for one.
  for (int k = 0; k < floats_per_thread; ++k) {
    if (copy_index(k) < count) out[copy_index(k)] = held[k][threadIdx.x];
  }
}

// The control: the same order of loads and stores, without shared memory.
static __global__ void copy_through_registers(float* out, const float* in, size_t count) {
  float held[floats_per_thread];
  for (int k = 0; k < floats_per_thread; ++k) {
    held[k] = copy_index(k) < count ? in[copy_index(k)] : 0;
  }
  for (int k = 0; k < floats_per_thread; ++k) {
    if (copy_index(k) < count) out[copy_index(k)] = held[k];
  }
}

inline Launch copy_with(void (*kernel)(float*, const float*, size_t)) {
  return [kernel](float* out, const float* in, Shape shape) {
    const size_t blocks = (shape.elements() - 1) / floats_per_thread / copy_threads + 1;
    hipLaunchKernelGGL(kernel, static_cast<unsigned>(blocks), copy_threads, 0, nullptr, out, in,
                       shape.elements());
  };
}

inline void lesson_copy(Runner& run) {
  run.copy("plain", copy_with(copy_plain));
  run.copy("through shared memory", copy_with(copy_through_shared));
  run.copy("through registers", copy_with(copy_through_registers));
}
