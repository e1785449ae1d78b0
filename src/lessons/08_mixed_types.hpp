// Arrays of different types share the allocation too, if each starts at a multiple of its own
// alignment. This kernel subtracts each row's mean from it, and is a template over the element.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "runner.hpp"
#include "support/device_buffer.hpp"
#include "support/verify.hpp"

// The dynamic memory holds a row of T, then a double per thread.
template <typename T>
__host__ __device__ size_t offset_of_sums(unsigned cols) {
  return (cols * sizeof(T) + alignof(double) - 1) / alignof(double) * alignof(double);
}

template <typename T>
__global__ void subtract_row_means(T* out, const T* in, unsigned cols) {
  // Not T: one name cannot have two types. The widest type also aligns the start.
  HIP_DYNAMIC_SHARED(double, memory)
  __shared__ double mean;  // Static: it lies apart, and the launch does not count it.
  auto* const bytes = reinterpret_cast<unsigned char*>(memory);
  auto* const row = reinterpret_cast<T*>(bytes);
  auto* const sums = reinterpret_cast<double*>(bytes + offset_of_sums<T>(cols));

  sums[threadIdx.x] = 0;
  for (unsigned col = threadIdx.x; col < cols; col += blockDim.x) {
    row[col] = in[blockIdx.x * cols + col];
    sums[threadIdx.x] += row[col];
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    double total = 0;
    for (unsigned thread = 0; thread < blockDim.x; ++thread) total += sums[thread];
    mean = total / cols;
  }
  __syncthreads();
  for (unsigned col = threadIdx.x; col < cols; col += blockDim.x) {
    out[blockIdx.x * cols + col] = static_cast<T>(row[col] - mean);
  }
}

template <typename T>
Verdict verify_row_means(unsigned rows, unsigned cols) {
  const Shape shape{rows, cols};
  const std::vector<T> h_in = numbered_matrix<T>(shape, 997);
  const DeviceBuffer<T> d_in(h_in);
  const OutputBuffer<T> d_out(shape.elements());

  constexpr unsigned threads = 64;
  const size_t bytes = offset_of_sums<T>(cols) + threads * sizeof(double);
  hipLaunchKernelGGL(subtract_row_means<T>, rows, threads, bytes, nullptr, d_out.data(),
                     d_in.data(), cols);
  HIP_CHECK(hipGetLastError());

  const std::vector<T> h_out = copy_to_host(d_out.data(), shape.elements());
  return verify(h_out.data(), shape, d_out.guards_intact(), [&](size_t row, size_t col) {
    const T* const values = &h_in[row * cols];
    return static_cast<T>(values[col] - std::accumulate(values, values + cols, 0.0) / cols);
  });
}

inline void lesson_mixed_types(Runner& run) {
  run.check("301 floats, then doubles", [] { return verify_row_means<float>(5, 301); });
  run.check("301 16-bit integers, then doubles",
            [] { return verify_row_means<std::int16_t>(5, 301); });
}
