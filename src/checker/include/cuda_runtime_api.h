// CUDA's runtime. C gets the calls for memory, streams and events, which runtime/c_calls.cpp makes.
#pragma once

#ifdef __cplusplus
#include <cuda_runtime.h>
#else
#include <stddef.h>

#define CUDART_VERSION 12040

typedef enum cudaError {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorNoDevice = 100,
  cudaErrorNotReady = 600,
  cudaErrorUnknown = 999,
} cudaError_t;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};
#define cudaMemAttachGlobal 1
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;

#define KERNELCHECK_C_CALL(Result, name, parameters, call) Result name parameters;
#include "kernelcheck/c_calls.h"
#undef KERNELCHECK_C_CALL
#endif
