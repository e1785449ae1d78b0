// The keywords of CUDA and HIP. In plain C++ they mean nothing, as under the vendors' headers.
#pragma once

#ifdef __CUDA__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
#define __managed__ __attribute__((device, annotate("managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#elif !defined(KERNELCHECK_KEEP_KEYWORDS)  // The driver looks for them, to tell the language.
#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__
#define __managed__
#define __launch_bounds__(...)
#endif

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
