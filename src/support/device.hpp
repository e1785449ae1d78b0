// What the current device is, and how much shared memory it gives a block.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "hip_check.hpp"

// A request beyond one of the device's limits.
struct DoesNotFit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Device {
  int id = 0;
  hipDeviceProp_t properties{};

  [[nodiscard]] std::string architecture() const { return architecture_of(properties); }
  [[nodiscard]] std::string platform() const {
    if (std::string(properties.name) == "host processor") return "cpu";
    return architecture_is("sm_") ? "nvidia" : "amd";
  }
  [[nodiscard]] bool is_gpu() const { return platform() != "cpu"; }

  // HIP does not report AMD's Infinity Cache, so this assumes the largest of each family.
  [[nodiscard]] std::size_t cache_bytes() const {
    if (architecture_is("gfx94") || architecture_is("gfx95")) return std::size_t{256} << 20;
    if (architecture_is("gfx1")) return std::size_t{128} << 20;
    return properties.l2CacheSize;
  }

  // Of a square of floats that is large enough to time the memory, not the cache.
  [[nodiscard]] std::size_t side_beyond_cache() const {
    std::size_t side = 8192;
    while (sizeof(float) * side * side < 2 * cache_bytes()) side *= 2;
    return side;
  }

  [[nodiscard]] bool architecture_is(const char* prefix) const {
    return architecture().rfind(prefix, 0) == 0;
  }

  void print() const {
    std::printf("platform  %s: %s (%s)\n", platform().c_str(), properties.name,
                is_gpu() ? architecture().c_str() : "kernels are emulated");
  }
};

inline Device current_device() {
  Device device;
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  if (status != hipSuccess || count == 0) {
    throw std::runtime_error("no GPU found (" + std::string(hipGetErrorString(status)) +
                             "). To run without one, rebuild: make PLATFORM=cpu");
  }
  HIP_CHECK(hipGetDevice(&device.id));
  HIP_CHECK(hipGetDeviceProperties(&device.properties, device.id));
  return device;
}

// The most that one block can have, after opting in.
inline std::size_t shared_memory_limit(const Device& device) {
  int opt_in = 0;
  if (hipDeviceGetAttribute(&opt_in, hipDeviceAttributeSharedMemPerBlockOptin, device.id) !=
      hipSuccess) {
    static_cast<void>(hipGetLastError());  // AMD has no opt-in: the query fails, or reads 0.
  }
  return std::max<std::size_t>(opt_in, device.properties.sharedMemPerBlock);
}

// NVIDIA gives a kernel more than 48 KiB only if the program asks before the launch.
template <typename Kernel>
void allow_shared_bytes(const Device& device, Kernel* kernel, std::size_t bytes) {
  if (bytes <= device.properties.sharedMemPerBlock) return;
  const std::size_t limit = shared_memory_limit(device);
  if (bytes > limit) {
    throw DoesNotFit("the launch needs " + std::to_string(bytes) +
                     " bytes of shared memory, and this device allows " + std::to_string(limit) +
                     ". Choose a smaller tile or shape.");
  }
  HIP_CHECK(hipFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                                hipFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(bytes)));
}
