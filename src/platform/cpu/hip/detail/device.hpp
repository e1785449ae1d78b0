// The one device, with its model's limits.
#pragma once

#include <cstddef>
#include <cstdio>

#include <hip/detail/errors.hpp>

#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 2
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 60200000

enum hipComputeMode {
  hipComputeModeDefault,
  hipComputeModeExclusive,
  hipComputeModeProhibited,
  hipComputeModeExclusiveProcess,
};
enum hipLimit_t { hipLimitStackSize, hipLimitPrintfFifoSize, hipLimitMallocHeapSize };
enum hipFuncCache_t {
  hipFuncCachePreferNone,
  hipFuncCachePreferShared,
  hipFuncCachePreferL1,
  hipFuncCachePreferEqual,
};
enum hipSharedMemConfig {
  hipSharedMemBankSizeDefault,
  hipSharedMemBankSizeFourByte,
  hipSharedMemBankSizeEightByte,
};
#define hipDeviceScheduleAuto 0
#define hipDeviceScheduleSpin 1
#define hipDeviceScheduleYield 2
#define hipDeviceScheduleBlockingSync 4
#define hipDeviceMapHost 8

namespace hip_cpu {

HIP_CPU_CORE std::size_t memory_bytes();

struct Limits {
  std::size_t bytes[3] = {512 * kib, 8192 * kib, 8192 * kib};  // For each hipLimit_t.
  // An observer keeps these, of the kernels' own allocations.
  std::size_t heap_taken = 0;
  bool heap_used = false;
};
HIP_CPU_CORE Limits& limits();

inline hipError_t require_device(int device) {
  if (device == 0) return hipSuccess;
  return misuse(hipErrorInvalidDevice,
                "there is no device " + std::to_string(device) + ": several GPUs are not modelled",
                "use the devices that hipGetDeviceCount reports");
}

}  // namespace hip_cpu

struct hipDeviceProp_t {
  char name[256] = "", gcnArchName[256] = "";  // hipGetDeviceProperties writes these.
  std::size_t totalGlobalMem = hip_cpu::memory_bytes(), totalConstMem = 64 * hip_cpu::kib;
  std::size_t sharedMemPerBlock = hip_cpu::model().shared_bytes;
  std::size_t sharedMemPerBlockOptin = hip_cpu::model().opt_in_bytes;
  std::size_t reservedSharedMemPerBlock =
      !hip_cpu::model().amd && hip_cpu::model().major >= 8 ? hip_cpu::kib : 0;
  std::size_t sharedMemPerMultiprocessor = hip_cpu::model().multiprocessor.shared_bytes;
  std::size_t maxSharedMemoryPerMultiProcessor = sharedMemPerMultiprocessor;
  std::size_t memPitch = 2147483647, textureAlignment = 512, texturePitchAlignment = 32;
  int warpSize = static_cast<int>(hip_cpu::model().lanes);
  int maxThreadsPerBlock = hip_cpu::most_threads;
  int maxThreadsPerMultiProcessor = hip_cpu::model().multiprocessor.threads;
  int maxThreadsDim[3] = {1024, 1024, hip_cpu::model().amd ? 1024 : 64},
      maxGridSize[3] = {2147483647, 65535, 65535};
  int maxBlocksPerMultiProcessor = hip_cpu::model().multiprocessor.blocks;
  int regsPerBlock = 65536, regsPerMultiprocessor = 65536;
  int major = hip_cpu::model().major, minor = hip_cpu::model().minor;
  int multiProcessorCount = hip_cpu::model().multiprocessor.count;
  int l2CacheSize = hip_cpu::model().l2_kib * 1024;
  int clockRate = 1000000, memoryClockRate = 1000000, memoryBusWidth = 64;  // kHz, kHz and bits.
  int integrated = 0;
  int canMapHostMemory = 1, hostRegisterSupported = 1, unifiedAddressing = 1, managedMemory = 1;
  int concurrentManagedAccess = 1, pageableMemoryAccess = 0, directManagedMemAccessFromHost = 0;
  int concurrentKernels = 1, deviceOverlap = 1, asyncEngineCount = 2;
  int streamPrioritiesSupported = 1, memoryPoolsSupported = 1, computePreemptionSupported = 0;
  int globalL1CacheSupported = 1, localL1CacheSupported = 1;
  int cooperativeLaunch = hip_cpu::observed ? 1 : 0, cooperativeMultiDeviceLaunch = 0;
  int computeMode = hipComputeModeDefault, kernelExecTimeoutEnabled = 0, ECCEnabled = 0;
  int pciBusID = 0, pciDeviceID = 0, pciDomainID = 0, isMultiGpuBoard = 0, tccDriver = 0;
  // There are no textures, but programs that describe a device print these.
  int maxTexture1D = 0, maxTexture2D[2] = {}, maxTexture3D[3] = {};
};

#define HIP_CPU_ATTRIBUTES(X)                                     \
  X(AsyncEngineCount, asyncEngineCount)                           \
  X(CanMapHostMemory, canMapHostMemory)                           \
  X(ClockRate, clockRate)                                         \
  X(ComputeCapabilityMajor, major)                                \
  X(ComputeCapabilityMinor, minor)                                \
  X(ComputeMode, computeMode)                                     \
  X(ConcurrentKernels, concurrentKernels)                         \
  X(ConcurrentManagedAccess, concurrentManagedAccess)             \
  X(CooperativeLaunch, cooperativeLaunch)                         \
  X(EccEnabled, ECCEnabled)                                       \
  X(Integrated, integrated)                                       \
  X(KernelExecTimeout, kernelExecTimeoutEnabled)                  \
  X(L2CacheSize, l2CacheSize)                                     \
  X(ManagedMemory, managedMemory)                                 \
  X(MaxBlockDimX, maxThreadsDim[0])                               \
  X(MaxBlockDimY, maxThreadsDim[1])                               \
  X(MaxBlockDimZ, maxThreadsDim[2])                               \
  X(MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor)       \
  X(MaxGridDimX, maxGridSize[0])                                  \
  X(MaxGridDimY, maxGridSize[1])                                  \
  X(MaxGridDimZ, maxGridSize[2])                                  \
  X(MaxPitch, memPitch)                                           \
  X(MaxRegistersPerBlock, regsPerBlock)                           \
  X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor)         \
  X(MaxSharedMemoryPerBlock, sharedMemPerBlock)                   \
  X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor) \
  X(MaxThreadsPerBlock, maxThreadsPerBlock)                       \
  X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor)     \
  X(MemoryBusWidth, memoryBusWidth)                               \
  X(MemoryClockRate, memoryClockRate)                             \
  X(MemoryPoolsSupported, memoryPoolsSupported)                   \
  X(MultiprocessorCount, multiProcessorCount)                     \
  X(PageableMemoryAccess, pageableMemoryAccess)                   \
  X(PciBusId, pciBusID)                                           \
  X(PciDeviceId, pciDeviceID)                                     \
  X(SharedMemPerBlockOptin, sharedMemPerBlockOptin)               \
  X(TotalConstantMemory, totalConstMem)                           \
  X(UnifiedAddressing, unifiedAddressing)                         \
  X(WarpSize, warpSize)

enum hipDeviceAttribute_t {
#define HIP_CPU_ENUMERATOR(name, property) hipDeviceAttribute##name,
  HIP_CPU_ATTRIBUTES(HIP_CPU_ENUMERATOR)
#undef HIP_CPU_ENUMERATOR
};

inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  if (const hipError_t status = hip_cpu::require_device(device)) return status;
  hipDeviceProp_t found{"host processor"};
  std::snprintf(found.gcnArchName, sizeof found.gcnArchName, "%s", hip_cpu::model().name);
  return hip_cpu::answer(properties, found);
}

inline hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  if (const hipError_t status = hip_cpu::require_device(device)) return status;
  switch (attribute) {
#define HIP_CPU_CASE(name, property) \
  case hipDeviceAttribute##name:     \
    return hip_cpu::answer(value, static_cast<int>(hipDeviceProp_t{}.property));
    HIP_CPU_ATTRIBUTES(HIP_CPU_CASE)
#undef HIP_CPU_CASE
  }
  return hip_cpu::fail(hipErrorInvalidValue);
}

inline hipError_t hipMemGetInfo(std::size_t* free, std::size_t* total) {
  const hipError_t status = hip_cpu::answer(free, hip_cpu::memory_bytes());
  return status != hipSuccess ? status : hip_cpu::answer(total, *free);
}

HIP_CPU_CORE hipError_t hipDeviceSynchronize();
HIP_CPU_CORE hipError_t hipDeviceReset();

inline hipError_t hipDeviceGetLimit(std::size_t* value, hipLimit_t limit) {
  if (limit > hipLimitMallocHeapSize) return hip_cpu::fail(hipErrorInvalidValue);
  return hip_cpu::answer(value, hip_cpu::limits().bytes[limit]);
}
inline hipError_t hipDeviceSetLimit(hipLimit_t limit, std::size_t value) {
  if (limit > hipLimitMallocHeapSize) return hip_cpu::fail(hipErrorInvalidValue);
  if (limit == hipLimitMallocHeapSize && hip_cpu::limits().heap_used) {
    return hip_cpu::misuse(hipErrorInvalidValue, "a kernel has used the heap already",
                           "set the heap's size before the first launch");
  }
  hip_cpu::limits().bytes[limit] = value;
  return hipSuccess;
}

// clang-format off
inline hipError_t hipGetDeviceCount(int* count) { return hip_cpu::answer(count, 1); }
inline hipError_t hipGetDevice(int* device) { return hip_cpu::answer(device, 0); }
inline hipError_t hipSetDevice(int device) { return hip_cpu::require_device(device); }
inline hipError_t hipChooseDevice(int* device, const hipDeviceProp_t*) { return hipGetDevice(device); }
inline hipError_t hipDriverGetVersion(int* version) { return hip_cpu::answer(version, HIP_VERSION); }
inline hipError_t hipRuntimeGetVersion(int* version) { return hipDriverGetVersion(version); }

// Hints, which change nothing here.
inline hipError_t hipSetDeviceFlags(unsigned) { return hipSuccess; }
inline hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return hipSuccess; }
inline hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig) { return hipSuccess; }
inline hipError_t hipProfilerStart() { return hipSuccess; }
inline hipError_t hipProfilerStop() { return hipSuccess; }
// clang-format on
