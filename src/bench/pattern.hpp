// Makes a case's input and judges its output on the GPU, where gigabytes take milliseconds.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "case.hpp"
#include "support/device_buffer.hpp"
#include "support/hip_check.hpp"

// Random bits, since zeros move faster than real data. With two exponent bits fixed, every float
// and double is an ordinary number, which geam's arithmetic leaves unchanged.
__device__ inline unsigned char pattern_at(std::size_t byte) {
  std::uint64_t bits = (byte / 4 + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9;
  const auto word = (static_cast<std::uint32_t>(bits >> 32) & ~(1U << 30)) | 1U << 29;
  return static_cast<unsigned char>(word >> byte % 4 * 8);
}

static __global__ void fill_kernel(unsigned char* bytes, std::size_t count) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += threads) {
    bytes[i] = pattern_at(i);
  }
}

static __global__ void compare_kernel(int* wrong, const unsigned char* out, std::size_t count,
                                      Case job) {
  const auto [rows, cols] = job.shape;
  const std::size_t size = job.inner * job.element_bytes;
  const std::size_t out_ld = rows + job.out_gap;
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += threads) {
    const std::size_t row = i / size % out_ld;
    const std::size_t col = i / size / out_ld % cols;
    const std::size_t matrix = i / size / out_ld / cols;
    const std::size_t source = ((matrix * rows + row) * cols + col) * size + i % size;
    if (out[i] != (row < rows ? pattern_at(source) : poison_byte)) *wrong = 1;
  }
}

static __global__ void compare_permuted_kernel(int* wrong, const unsigned char* out,
                                               std::size_t count, Case job) {
  const Permuted& array = job.permuted;
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += threads) {
    std::size_t index[Permuted::most_axes];
    std::size_t rest = i / job.element_bytes;
    for (int k = array.rank - 1; k >= 0; --k) {
      index[array.axes[k]] = rest % array.shape[array.axes[k]];
      rest /= array.shape[array.axes[k]];
    }
    std::size_t source = 0;
    for (int k = 0; k < array.rank; ++k) source = source * array.shape[k] + index[k];
    if (out[i] != pattern_at(source * job.element_bytes + i % job.element_bytes)) *wrong = 1;
  }
}

inline void fill_with_pattern(void* d_bytes, std::size_t count) {
  hipLaunchKernelGGL(fill_kernel, 4096, 256, 0, nullptr, static_cast<unsigned char*>(d_bytes),
                     count);
  HIP_CHECK(hipGetLastError());
}

// Whether every bit is the transposed pattern's, and every gap still holds poison.
inline bool holds_transposed_pattern(const void* d_out, const Case& job) {
  const DeviceBuffer<int> wrong(std::vector<int>{0});
  const auto kernel = job.permutes() ? compare_permuted_kernel : compare_kernel;
  hipLaunchKernelGGL(kernel, 4096, 256, 0, nullptr, wrong.data(),
                     static_cast<const unsigned char*>(d_out), job.out_bytes(), job);
  HIP_CHECK(hipGetLastError());
  return copy_to_host(wrong.data(), 1)[0] == 0;
}
