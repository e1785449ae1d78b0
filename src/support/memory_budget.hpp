// Refuses a matrix that would not fit, before anything is allocated: Linux grants more memory than
// it has, then swaps or kills the program.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>

#include "device.hpp"
#include "hip_check.hpp"

inline std::size_t available_host_bytes() {
  std::size_t available = SIZE_MAX;
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word;) {
    if (word == "MemAvailable:" && meminfo >> word) available = std::stoull(word) * 1024;
  }
  std::ifstream container("/sys/fs/cgroup/memory.max");
  std::size_t container_limit = 0;
  return container >> container_limit ? std::min(available, container_limit) : available;
}

// Room for an input and an output on the device, and for both on the host.
inline void require_memory(const Device& device, std::size_t matrix_bytes) {
  constexpr std::size_t copies = 2;
  const auto require = [matrix_bytes](const char* where, std::size_t count, std::size_t free) {
    if (matrix_bytes <= free / count) return;
    throw DoesNotFit(std::to_string(count) + " copies of a " + std::to_string(matrix_bytes >> 20) +
                     " MiB matrix do not fit in the " + std::to_string(free >> 20) + " MiB of " +
                     where + " memory available. Choose a smaller shape.");
  };
  if (device.properties.integrated != 0) return require("host", 2 * copies, available_host_bytes());
  std::size_t free = 0;
  std::size_t total = 0;
  HIP_CHECK(hipMemGetInfo(&free, &total));
  require("device", copies, free);
  require("host", copies, available_host_bytes());
}
