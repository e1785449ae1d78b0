// Verifies one case, then times it.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <future>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <dynamic_shared/transpose.hpp>

#include "cases.hpp"
#include "geam.hpp"
#include "support/device.hpp"
#include "support/device_buffer.hpp"
#include "support/hip_check.hpp"
#include "support/memory_budget.hpp"
#include "support/timer.hpp"
#include "support/verify.hpp"

struct alignas(16) Complex {
  double real, imaginary;
};

struct Seconds {
  double library, copy;
  std::optional<double> geam;
};

// Random bits, since zeros move faster than real data. With two exponent bits fixed, every float
// and double is an ordinary number, which geam's arithmetic leaves unchanged.
static __global__ void fill_random(std::uint32_t* words, std::size_t count) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += threads) {
    std::uint64_t bits = (i + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9;
    words[i] = (static_cast<std::uint32_t>(bits >> 32) & ~(1U << 30)) | 1U << 29;
  }
}

// Keeps its memory from case to case: fresh pages would take most of a sweep's time.
class HostCopy {
 public:
  template <typename T>
  const T* of(const T* d_matrix, std::size_t bytes) {
    if (bytes > memory_.size()) {
      memory_ = std::vector<unsigned char>();  // First, so that both never exist at once.
      memory_.resize(bytes);
    }
    HIP_CHECK(hipMemcpy(memory_.data(), d_matrix, bytes, hipMemcpyDeviceToHost));
    return reinterpret_cast<const T*>(memory_.data());
  }

 private:
  std::vector<unsigned char> memory_;
};

// The faults that the verifier finds, with a band of output rows for each host thread.
template <typename T>
std::string faults_in(const T* out, const T* in, Shape shape, bool guards_intact) {
  const std::size_t band = shape.cols / std::max(std::thread::hardware_concurrency(), 1U) + 1;
  std::vector<std::future<Verdict>> verdicts;
  for (std::size_t top = 0; top < shape.cols; top += band) {
    verdicts.push_back(std::async(std::launch::async, [=] {
      return verify(
          out + top * shape.rows, {std::min(band, shape.cols - top), shape.rows}, guards_intact,
          [=](std::size_t row, std::size_t col) { return in[col * shape.cols + top + row]; });
    }));
  }
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const Verdict verdict = verdicts[i].get();
    if (!verdict.passed()) {
      return "counting from row " + std::to_string(i * band) + ":\n" + verdict.faults();
    }
  }
  return "";
}

struct Bench {
  Device device = current_device();
  Geam geam;
  HostCopy input, output;
};

template <typename T>
Seconds measure_as(Bench& bench, const Case& job) {
  // Calls take turns among enough copies that none finds its data still in the cache.
  const Shape shape = job.shape;
  const std::size_t stride = (job.bytes() + job.offset * sizeof(T) + 4095) / 4096 * 4096;
  const std::size_t places = 2 * bench.device.cache_bytes() / stride + 1;
  const int calls = job.small() ? 200 : 5;
  require_memory(bench.device, places * stride);
  const DeviceBuffer<T> d_in(places * stride / sizeof(T));
  const OutputBuffer<T> d_out(places * stride / sizeof(T));
  hipLaunchKernelGGL(fill_random, 4096, 256, 0, nullptr,
                     reinterpret_cast<std::uint32_t*>(d_in.data()), places * stride / 4);
  HIP_CHECK(hipGetLastError());
  const T* const h_in = bench.input.of(d_in.data() + job.offset, job.bytes());

  std::size_t turn = 0;
  const auto verified_seconds = [&](const std::string& name, auto transpose) {
    d_out.poison();
    transpose(d_out.data() + job.offset, d_in.data() + job.offset);
    const T* const h_out = bench.output.of(d_out.data() + job.offset, job.bytes());
    const std::string faults = faults_in(h_out, h_in, shape, d_out.guards_intact());
    if (!faults.empty()) throw std::runtime_error(name + " is wrong, " + faults);
    const auto launch = [&] {
      const std::size_t start = ++turn % places * stride / sizeof(T) + job.offset;
      transpose(d_out.data() + start, d_in.data() + start);
    };
    return seconds_per_call(launch, calls);
  };

  Seconds seconds{};
  seconds.library = verified_seconds("the library", [&](T* out, const T* in) {
    HIP_CHECK(dynamic_shared::transpose(out, in, shape.rows, shape.cols));
  });
  seconds.copy = seconds_per_copy(d_out.data(), d_in.data(), job.bytes(), calls, places, stride);
  if (Geam::takes(sizeof(T), shape)) {
    seconds.geam = verified_seconds(
        "geam", [&](T* out, const T* in) { bench.geam.transpose(out, in, shape); });
  }
  return seconds;
}

inline Seconds measure(Bench& bench, const Case& job) {
  switch (job.element_bytes) {
    case 1:
      return measure_as<std::uint8_t>(bench, job);
    case 2:
      return measure_as<std::uint16_t>(bench, job);
    case 4:
      return measure_as<float>(bench, job);
    case 8:
      return measure_as<double>(bench, job);
    default:
      return measure_as<Complex>(bench, job);
  }
}
