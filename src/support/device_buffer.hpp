// Device memory that frees itself.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "hip_check.hpp"

template <typename T>
class DeviceBuffer {
 public:
  explicit DeviceBuffer(std::size_t count) { HIP_CHECK(hipMalloc(&data_, count * sizeof(T))); }
  explicit DeviceBuffer(const std::vector<T>& host) : DeviceBuffer(host.size()) {
    HIP_CHECK(hipMemcpy(data_, host.data(), host.size() * sizeof(T), hipMemcpyHostToDevice));
  }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() { warn_on_failure(hipFree(data_), "hipFree"); }

  [[nodiscard]] T* data() const { return data_; }

 private:
  T* data_ = nullptr;
};

template <typename T>
std::vector<T> copy_to_host(const T* d_data, std::size_t count) {
  std::vector<T> host(count);
  HIP_CHECK(hipMemcpy(host.data(), d_data, count * sizeof(T), hipMemcpyDeviceToHost));
  return host;
}

constexpr unsigned char poison_byte = 0xFF;  // Four of them are a NaN.
constexpr std::size_t guard_bytes = 4096;

inline void fill_with_nans(void* d_data, std::size_t bytes) {
  HIP_CHECK(hipMemset(d_data, poison_byte, bytes));
}

// Whether the guard bands before and after an output still hold their NaNs.
inline bool guards_intact(const void* d_out, std::size_t bytes) {
  const auto intact = [](const unsigned char* d_band) {
    const auto band = copy_to_host(d_band, guard_bytes);
    return std::all_of(band.begin(), band.end(), [](auto byte) { return byte == poison_byte; });
  };
  const auto* const start = static_cast<const unsigned char*>(d_out);
  return intact(start - guard_bytes) && intact(start + bytes);
}

// For a kernel's result. It starts out poisoned, so that an element nobody wrote cannot pass, and
// lies between two guard bands, so that a write past either end shows.
template <typename T>
class OutputBuffer {
 public:
  explicit OutputBuffer(std::size_t count)
      : bytes_(count * sizeof(T)), memory_(bytes_ + 2 * guard_bytes) {
    poison();
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(memory_.data() + guard_bytes); }

  void poison() const { fill_with_nans(memory_.data(), bytes_ + 2 * guard_bytes); }

  [[nodiscard]] bool guards_intact() const { return ::guards_intact(data(), bytes_); }

 private:
  std::size_t bytes_;
  DeviceBuffer<unsigned char> memory_;
};
