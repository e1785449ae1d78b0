// Comes before every checked source file: the runtime, and what the rewriter's insertions call.
#pragma once

#ifndef KERNELCHECK_NO_RUNTIME  // First, so that the driver can precompile it.
#include <hip/detail/standard.hpp>
#endif

#ifdef KERNELCHECK_NO_KEYWORDS  // Plain C++, in which the vendors' headers give them no meaning.
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __shared__
#define __launch_bounds__(...)
#else
// The rewriter finds these keywords in the preprocessed text, and replaces them.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __constant__ __constant__
#define __managed__ __managed__
#define __shared__ __shared__
#define __launch_bounds__(...) __launch_bounds__(__VA_ARGS__)
#endif
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_CPU_OBSERVER_HEADER <kernelcheck/stubs.hpp>

#include <kernelcheck/markers.hpp>

#ifndef KERNELCHECK_NO_RUNTIME
#include <hip/hip_runtime.h>
#endif

#ifdef __CUDACC__
#include <cuda_runtime.h>
#elif defined(__HIPCC__) && defined(__HIP_PLATFORM_NVIDIA__)
#define __CUDACC__ 1  // There hipcc is nvcc. Our own headers have kept to HIP's names, though.
#endif
