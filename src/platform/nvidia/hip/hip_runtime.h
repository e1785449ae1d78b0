// HIP over the CUDA runtime: the list of names, and what takes more than another name.
#pragma once

#ifndef __CUDACC__
#error "On the nvidia platform, compile this file with nvcc (in CMake, as LANGUAGE CUDA)."
#endif

#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__ 1
#endif

#include <cuda_runtime.h>

#if __has_include(<cuda_profiler_api.h>)  // It comes in a package of its own.
#include <cuda_profiler_api.h>
#endif

#include <cassert>
#include <cstdio>

#include "../../names.h"

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(variable) variable
#define HIP_SUCCESS hipSuccess
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...) \
  kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

// NVIDIA's lanes need not run in step, so a call without a mask names them all.
// The shuffles are no macros, since <cuda_fp16.h> declares functions of their names.
#define HIP_NVIDIA_SHUFFLE(name, Operand)                       \
  template <typename T>                                         \
  __device__ T name(T value, Operand operand, int width = 32) { \
    return name##_sync(~0U, value, operand, width);             \
  }
HIP_NVIDIA_SHUFFLE(__shfl, int)
HIP_NVIDIA_SHUFFLE(__shfl_up, unsigned)
HIP_NVIDIA_SHUFFLE(__shfl_down, unsigned)
HIP_NVIDIA_SHUFFLE(__shfl_xor, int)
#undef HIP_NVIDIA_SHUFFLE
// CUDA declares votes of these names, and refuses them on any recent GPU.
#define __ballot hip_ballot
#define __any hip_any
#define __all hip_all
__device__ inline unsigned hip_ballot(int predicate) {
  return __ballot_sync(~0U, predicate);
}
__device__ inline int hip_any(int predicate) {
  return __any_sync(~0U, predicate);
}
__device__ inline int hip_all(int predicate) {
  return __all_sync(~0U, predicate);
}
#define __match_any(...) __match_any_sync(~0U, __VA_ARGS__)
#define __match_all(...) __match_all_sync(~0U, __VA_ARGS__)
#define unsafeAtomicAdd atomicAdd
#define safeAtomicAdd atomicAdd

__device__ inline unsigned __lane_id() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize;
}

#define hipGetErrorName cudaGetErrorName
#define hipProfilerStart cudaProfilerStart
#define hipProfilerStop cudaProfilerStop
#define hipHostMallocCoherent 0
#define hipHostMallocNonCoherent 0
#define hipMemcpyHtoD(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyHostToDevice)
#define hipMemcpyDtoH(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyDeviceToHost)
#define hipMemcpyDtoD(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyDeviceToDevice)

// The cpu platform has no graphs.
#define hipGraph_t cudaGraph_t
#define hipGraphDestroy cudaGraphDestroy
#define hipGraphExec_t cudaGraphExec_t
#define hipGraphExecDestroy cudaGraphExecDestroy
#define hipGraphInstantiateWithFlags cudaGraphInstantiateWithFlags
#define hipGraphLaunch cudaGraphLaunch
#define hipStreamBeginCapture cudaStreamBeginCapture
#define hipStreamCaptureModeGlobal cudaStreamCaptureModeGlobal
#define hipStreamEndCapture cudaStreamEndCapture

// HIP names the architecture in a string, and keeps fields that CUDA 13 has as attributes only.
struct hipDeviceProp_t : cudaDeviceProp {
  char gcnArchName[32];
  size_t maxSharedMemoryPerMultiProcessor;
  int clockRate, memoryClockRate, computeMode, kernelExecTimeoutEnabled, deviceOverlap;
};

inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  hipError_t status = cudaGetDeviceProperties(properties, device);
  if (status != hipSuccess) return status;
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "sm_%d%d",
                properties->major, properties->minor);
  properties->maxSharedMemoryPerMultiProcessor = properties->sharedMemPerMultiprocessor;
  const auto ask = [&](int& field, cudaDeviceAttr attribute) {
    if (status == hipSuccess) status = cudaDeviceGetAttribute(&field, attribute, device);
  };
  ask(properties->clockRate, cudaDevAttrClockRate);
  ask(properties->memoryClockRate, cudaDevAttrMemoryClockRate);
  ask(properties->computeMode, cudaDevAttrComputeMode);
  ask(properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
  ask(properties->deviceOverlap, cudaDevAttrGpuOverlap);
  return status;
}

inline hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, hipMemcpyKind kind,
                                      hipStream_t stream) {
  const hipError_t status = cudaMemcpyAsync(to, from, bytes, kind, stream);
  return status != hipSuccess ? status : cudaStreamSynchronize(stream);
}

#if CUDART_VERSION < 13000
#define hipMemPrefetchAsync cudaMemPrefetchAsync
#define hipMemAdvise cudaMemAdvise
#else
inline cudaMemLocation hip_location_of(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
inline hipError_t hipMemPrefetchAsync(const void* start, size_t bytes, int device,
                                      hipStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(start, bytes, hip_location_of(device), 0, stream);
}
inline hipError_t hipMemAdvise(const void* start, size_t bytes, hipMemoryAdvise advice,
                               int device) {
  return cudaMemAdvise(start, bytes, advice, hip_location_of(device));
}
#endif
