// The one timer, and the copy that every speed is measured against.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "hip_check.hpp"

class Event {
 public:
  Event() { HIP_CHECK(hipEventCreate(&event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { warn_on_failure(hipEventDestroy(event_), "hipEventDestroy"); }

  void record() const { HIP_CHECK(hipEventRecord(event_, nullptr)); }

  [[nodiscard]] double seconds_since(const Event& start) const {
    float milliseconds = 0;
    HIP_CHECK(hipEventSynchronize(event_));
    HIP_CHECK(hipEventElapsedTime(&milliseconds, start.event_, event_));
    return milliseconds / 1e3;
  }

 private:
  hipEvent_t event_ = nullptr;
};

// The median of 7 batches, by the device's clock. The host never waits between batches, so the
// device never idles.
template <typename Launch>
double seconds_per_call(const Launch& launch, int calls_per_batch = 5) {
  constexpr int batches = 7;
  const std::array<Event, batches + 1> ends;
  for (const Event& end : ends) {  // The first batch only warms up.
    for (int call = 0; call < calls_per_batch; ++call) launch();
    end.record();
  }
  std::array<double, batches> seconds{};
  for (int i = 0; i < batches; ++i) seconds[i] = ends[i + 1].seconds_since(ends[i]);
  std::sort(seconds.begin(), seconds.end());
  return seconds[batches / 2] / calls_per_batch;
}

// Every byte is read once and written once, and both count.
inline double gigabytes_per_second(std::size_t matrix_bytes, double seconds) {
  return 2 * static_cast<double>(matrix_bytes) / seconds / 1e9;
}

static __global__ void copy_vectors(uint4* out, const uint4* in, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i];
}

// The faster of the runtime's copy and a kernel that moves 16 bytes per thread. Successive calls
// take turns among `places` regions, `stride` bytes apart.
inline double seconds_per_copy(void* out, const void* in, std::size_t bytes,
                               int calls_per_batch = 5, std::size_t places = 1,
                               std::size_t stride = 0) {
  std::size_t turn = 0;
  const auto time = [&](auto copy) {
    const auto launch = [&] {
      const std::size_t offset = turn++ % places * stride;
      copy(static_cast<char*>(out) + offset, static_cast<const char*>(in) + offset);
    };
    return seconds_per_call(launch, calls_per_batch);
  };
  const double by_runtime = time([&](void* to, const void* from) {
    HIP_CHECK(hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, nullptr));
  });
  const double by_kernel = time([&](void* to, const void* from) {
    const std::size_t count = bytes / sizeof(uint4);
    hipLaunchKernelGGL(copy_vectors, static_cast<unsigned>(count / 256 + 1), 256, 0, nullptr,
                       static_cast<uint4*>(to), static_cast<const uint4*>(from), count);
    HIP_CHECK(hipGetLastError());
  });
  return std::min(by_runtime, by_kernel);
}
