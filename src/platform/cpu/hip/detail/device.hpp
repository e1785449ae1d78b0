// One device, with an H100's launch limits.
#pragma once

#include <unistd.h>

#include <cstddef>

#include <hip/detail/errors.hpp>

struct hipDeviceProp_t {
  char name[256] = "host processor";
  char gcnArchName[256] = "cpu";
  std::size_t totalGlobalMem = 0;
  std::size_t sharedMemPerBlock = std::size_t{48} * 1024;
  std::size_t sharedMemPerBlockOptin = std::size_t{227} * 1024;
  std::size_t maxSharedMemoryPerMultiProcessor = std::size_t{228} * 1024;
  int warpSize = 32;
  int maxThreadsPerBlock = 1024;
  int maxThreadsPerMultiProcessor = 2048;
  int maxThreadsDim[3] = {1024, 1024, 64};
  int maxGridSize[3] = {2147483647, 65535, 65535};
  int multiProcessorCount = 1;
  int major = 0;
  int minor = 0;
  int l2CacheSize = 0;
  int integrated = 1;  // Device memory is host memory.
};

enum hipDeviceAttribute_t {
  hipDeviceAttributeMaxSharedMemoryPerBlock,
  hipDeviceAttributeSharedMemPerBlockOptin,
  hipDeviceAttributeMaxThreadsPerBlock,
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeWarpSize,
};

namespace hip_cpu {

inline constexpr hipDeviceProp_t limits{};

template <typename T>
hipError_t answer(T* destination, const T& value) {
  if (destination == nullptr) return fail(hipErrorInvalidValue);
  *destination = value;
  return hipSuccess;
}

}  // namespace hip_cpu

inline hipError_t hipGetDeviceCount(int* count) {
  return hip_cpu::answer(count, 1);
}
inline hipError_t hipGetDevice(int* device) {
  return hip_cpu::answer(device, 0);
}
inline hipError_t hipDeviceSynchronize() {
  return hipSuccess;
}
inline hipError_t hipDeviceReset() {
  return hipSuccess;
}

inline hipError_t hipSetDevice(int device) {
  return device == 0 ? hipSuccess : hip_cpu::fail(hipErrorInvalidDevice);
}

inline hipError_t hipMemGetInfo(std::size_t* free, std::size_t* total) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t bytes = page * static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES));
  // Pages are committed on first use, so the only hard limit is the machine's memory.
  return hip_cpu::answer(free, bytes) == hipSuccess ? hip_cpu::answer(total, bytes)
                                                    : hipErrorInvalidValue;
}

inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  if (device != 0) return hip_cpu::fail(hipErrorInvalidDevice);
  hipDeviceProp_t found;
  hipMemGetInfo(&found.totalGlobalMem, &found.totalGlobalMem);
  return hip_cpu::answer(properties, found);
}

inline hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  using hip_cpu::answer, hip_cpu::limits;
  if (device != 0) return hip_cpu::fail(hipErrorInvalidDevice);
  switch (attribute) {
    case hipDeviceAttributeMaxSharedMemoryPerBlock:
      return answer(value, static_cast<int>(limits.sharedMemPerBlock));
    case hipDeviceAttributeSharedMemPerBlockOptin:
      return answer(value, static_cast<int>(limits.sharedMemPerBlockOptin));
    case hipDeviceAttributeMaxThreadsPerBlock:
      return answer(value, limits.maxThreadsPerBlock);
    case hipDeviceAttributeMultiprocessorCount:
      return answer(value, limits.multiProcessorCount);
    case hipDeviceAttributeWarpSize:
      return answer(value, limits.warpSize);
  }
  return hip_cpu::fail(hipErrorInvalidValue);
}

// Blocks run one after another here, whatever their size.
template <typename Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel /*kernel*/, int threads,
                                                        std::size_t shared_bytes) {
  const bool fits = threads <= hip_cpu::limits.maxThreadsPerBlock &&
                    shared_bytes <= hip_cpu::limits.sharedMemPerBlockOptin;
  return hip_cpu::answer(blocks, fits ? 1 : 0);
}
