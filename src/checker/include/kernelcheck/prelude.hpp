// Comes before every checked source file: the runtime, and what the rewriter's insertions call.
#pragma once

// The rewriter finds these keywords in the preprocessed text, and removes them.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __constant__ __constant__
#define __managed__ __managed__
#define __shared__ __shared__
#define __launch_bounds__(...) __launch_bounds__(__VA_ARGS__)
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#include <hip/hip_runtime.h>

#ifdef __CUDACC__
#include <cuda_runtime.h>
#endif

#include <kernelcheck/markers.hpp>

[[gnu::used]] inline kernelcheck::View kernelcheck_views[kernelcheck::view_count];
