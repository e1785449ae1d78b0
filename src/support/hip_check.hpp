#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <stdexcept>
#include <string>

// Throws when a HIP call fails, saying which call, where and why.
#define HIP_CHECK(call) check_hip_status(call, #call, __FILE__, __LINE__)

// Such as gfx90a or sm_90. AMD's own headers for NVIDIA leave the name empty.
inline std::string architecture_of(const hipDeviceProp_t& device) {
  if (device.gcnArchName[0] != '\0') return device.gcnArchName;
  return "sm_" + std::to_string(device.major) + std::to_string(device.minor);
}

inline std::string remedy_for(hipError_t status) {
  const bool wrong_architecture =
      status == hipErrorNoBinaryForGpu || status == hipErrorInvalidDeviceFunction ||
      status == hipErrorInvalidImage || status == hipErrorInvalidKernelFile;
  hipDeviceProp_t device{};
  if (wrong_architecture && hipGetDeviceProperties(&device, 0) == hipSuccess) {
    return "\nThis program was built for another GPU architecture. Rebuild it: make ARCH=" +
           architecture_of(device);
  }
  return status == hipErrorOutOfMemory ? "\nChoose a smaller shape." : "";
}

inline void check_hip_status(hipError_t status, const char* call, const char* file, int line) {
  if (status == hipSuccess) return;
  throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + call +
                           " failed: " + hipGetErrorString(status) + remedy_for(status));
}

// For destructors, which must not throw.
inline void warn_on_failure(hipError_t status, const char* call) {
  if (status == hipSuccess) return;
  std::fprintf(stderr, "warning: %s failed: %s\n", call, hipGetErrorString(status));
}
