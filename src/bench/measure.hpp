// Verifies one case, then times it.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

#include <dynamic_shared/transpose.hpp>

#include "case.hpp"
#include "geam.hpp"
#include "pattern.hpp"
#include "support/device.hpp"
#include "support/device_buffer.hpp"
#include "support/hip_check.hpp"
#include "support/memory_budget.hpp"
#include "support/timer.hpp"

struct alignas(16) Complex {
  double real, imaginary;
};

struct Seconds {
  double library, copy;
  std::optional<double> geam;
};

struct Bench {
  Device device = current_device();
  Geam geam;
};

template <typename T>
hipError_t call_library(const Case& job, T* out, const T* in) {
  const auto [rows, cols] = job.shape;
  const Permuted& array = job.permuted;
  if (job.permutes()) return dynamic_shared::permute(out, in, array.rank, array.shape, array.axes);
  if (job.in_place) return dynamic_shared::transpose_in_place(out, cols, rows);
  if (job.inner > 1) return dynamic_shared::swap_axes(out, in, job.batch, rows, cols, job.inner);
  if (job.batch == 1) return dynamic_shared::transpose(out, job.out_ld(), in, cols, rows, cols);
  return dynamic_shared::transpose_batched(out, job.out_ld(), cols * job.out_ld(), in, cols,
                                           rows * cols, job.batch, rows, cols);
}

template <typename T>
Seconds measure_as(const Bench& bench, const Case& job) {
  // Calls take turns among enough copies that none finds its data still in the cache.
  const std::size_t stride = (job.out_bytes() + job.offset * sizeof(T) + 4095) / 4096 * 4096;
  const std::size_t places = 2 * bench.device.cache_bytes() / stride + 1;
  const int calls = job.small() ? 200 : 5;
  require_memory(bench.device, places * stride);
  const DeviceBuffer<T> d_in(places * stride / sizeof(T));
  const OutputBuffer<T> d_out(places * stride / sizeof(T));
  T* const in = d_in.data() + job.offset;
  T* const out = d_out.data() + job.offset;
  const std::size_t all_bytes = places * stride - job.offset * sizeof(T);
  fill_with_pattern(in, all_bytes);

  std::size_t turn = 0;
  const auto verified_seconds = [&](const std::string& name, auto transpose) {
    d_out.poison();
    if (job.in_place) fill_with_pattern(out, all_bytes);
    transpose(out, in);
    if (!holds_transposed_pattern(out, job) || !d_out.guards_intact()) {
      throw std::runtime_error(name + " is wrong at " + job.text());
    }
    const auto launch = [&] {
      const std::size_t start = ++turn % places * stride / sizeof(T);
      transpose(out + start, in + start);
    };
    return seconds_per_call(launch, calls);
  };

  const auto copy_seconds = [&] {
    return seconds_per_copy(d_out.data(), d_in.data(), job.bytes(), calls, places, stride);
  };
  copy_seconds();  // Discarded: for a moment after a large case is freed, the GPU is slower.

  Seconds seconds{};
  seconds.library = verified_seconds(
      "the library", [&](T* to, const T* from) { HIP_CHECK(call_library(job, to, from)); });
  seconds.copy = copy_seconds();
  if (Geam::takes(job)) {
    seconds.geam = verified_seconds(
        "geam", [&](T* to, const T* from) { bench.geam.transpose(to, from, job); });
  }
  return seconds;
}

inline Seconds measure(const Bench& bench, const Case& job) {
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
