// Comes before every checked source file: the runtime, and what the rewriter's insertions call.
#pragma once

// The rewriter finds these keywords in the preprocessed text, and replaces them.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __constant__ __constant__
#define __managed__ __managed__
#define __shared__ __shared__
#define __launch_bounds__(...) __launch_bounds__(__VA_ARGS__)
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_CPU_OBSERVER_HEADER <kernelcheck/stubs.hpp>

#include <kernelcheck/markers.hpp>

#ifndef KERNELCHECK_PLAIN_CXX
#include <hip/hip_runtime.h>
#endif

#ifdef __CUDACC__
#include <cuda_runtime.h>
#elif defined(__HIPCC__) && defined(__HIP_PLATFORM_NVIDIA__)
#define __CUDACC__ 1  // There hipcc is nvcc. Our own headers have kept to HIP's names, though.
#endif
