// CUDA's spelling of the cpu platform.
#pragma once

#ifndef __cplusplus
#include "cuda_runtime_api.h"
#else

#define HIP_CPU_AS_CUDA
#include <hip/hip_runtime.h>

#include <cuda_names.h>  // ../../platform/names.h turned round, when the checker is built.

#include <kernelcheck/instructions.hpp>
#include <kernelcheck/textures.hpp>

// NVIDIA's helper headers look for these.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12040
#define CUDART_CB
#define CUDARTAPI

#define cudaError hipError_t
#define cudaDeviceProp hipDeviceProp_t
#define cudaGetDeviceProperties hipGetDeviceProperties
#define cudaDevAttrGpuOverlap hipDeviceAttributeConcurrentKernels
#define cudaDeviceBlockingSync hipDeviceScheduleBlockingSync
#define cudaThreadSynchronize hipDeviceSynchronize
#define cudaThreadExit hipDeviceReset
#define cudaProfilerStart hipProfilerStart
#define cudaProfilerStop hipProfilerStop
#define cudaSharedmemCarveoutDefault (-1)
#define cudaSharedmemCarveoutMaxL1 0
#define cudaSharedmemCarveoutMaxShared 100

#undef cudaRuntimeGetVersion
#undef cudaDriverGetVersion
inline hipError_t cudaRuntimeGetVersion(int* version) {
  return hip_cpu::answer(version, CUDART_VERSION);
}
inline hipError_t cudaDriverGetVersion(int* version) {
  return cudaRuntimeGetVersion(version);
}

inline const char* cudaGetErrorName(hipError_t error) {
  thread_local std::map<hipError_t, std::string> names{
      {hipErrorOutOfMemory, "cudaErrorMemoryAllocation"},
      {hipErrorInvalidHandle, "cudaErrorInvalidResourceHandle"}};
  const std::string name = hipGetErrorName(error);
  return names.try_emplace(error, "cuda" + name.substr(3)).first->second.c_str();
}

// CUDA 13 names a location where earlier versions number a device. Both forms work.
enum cudaMemLocationType { cudaMemLocationTypeDevice = 1, cudaMemLocationTypeHost };
struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};
#define cudaMemPrefetchAsync hipMemPrefetchAsync
#define cudaMemAdvise hipMemAdvise
inline hipError_t hipMemPrefetchAsync(const void* start, size_t bytes, cudaMemLocation location,
                                      unsigned /*flags*/, hipStream_t stream = nullptr) {
  return hipMemPrefetchAsync(start, bytes, location.id, stream);
}
inline hipError_t hipMemAdvise(const void* start, size_t bytes, hipMemoryAdvise advice,
                               cudaMemLocation location) {
  return hipMemAdvise(start, bytes, advice, location.id);
}

// A launch whose configuration is a struct. Attributes that are not here, such as clusters, would
// change what the kernel does.
enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributePriority = 8,
  cudaLaunchAttributePreferredSharedMemoryCarveout = 14,
};
union cudaLaunchAttributeValue {
  int cooperative, priority, programmaticStreamSerializationAllowed;
  unsigned sharedMemCarveout;
};
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  hipStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

template <typename... Parameters, typename... Arguments>
hipError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* launch, void (*kernel)(Parameters...),
                              Arguments&&... arguments) {
  return [&](Parameters... converted) {
    void* addresses[] = {(void*)&converted..., nullptr};
    for (const cudaLaunchAttribute* one = launch->attrs; one != launch->attrs + launch->numAttrs;
         ++one) {
      if (one->id != cudaLaunchAttributeCooperative || one->val.cooperative == 0) continue;
      return hipLaunchCooperativeKernel(kernel, launch->gridDim, launch->blockDim, addresses,
                                        launch->dynamicSmemBytes, launch->stream);
    }
    return hipLaunchKernel(kernel, launch->gridDim, launch->blockDim, addresses,
                           launch->dynamicSmemBytes, launch->stream);
  }(std::forward<Arguments>(arguments)...);
}

#endif
