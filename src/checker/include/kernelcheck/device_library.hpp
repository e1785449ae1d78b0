// The part of the C library that a kernel may call. It comes before the library's own headers, so
// that std:: gets these overloads too.
#pragma once

#include <bits/types/clock_t.h>
#include <stddef.h>  // NOLINT(modernize-deprecated-headers): it must bring in nothing else.

#include <hip/detail/kernel_code.hpp>

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes);
__device__ void free(void* start);
__device__ void* memcpy(void* to, const void* from, size_t bytes);
__device__ void* memmove(void* to, const void* from, size_t bytes);
__device__ void* memset(void* to, int value, size_t bytes);
__device__ clock_t clock();
__device__ int clock_gettime(int clock, struct timespec* now);
[[noreturn]] __device__ void abort();
[[noreturn]] __device__ void __assert_fail(const char* claim, const char* file, unsigned line,
                                           const char* function);
__device__ int abs(int x);
__device__ long labs(long x);
__device__ long long llabs(long long x);
}

namespace std {
inline __device__ long abs(long x) {
  return labs(x);
}
inline __device__ long long abs(long long x) {
  return llabs(x);
}
}  // namespace std

// <math.h> would bring these in, and they are the host's.
#include <algorithm>
#include <cstdlib>
#include <limits>

HIP_CPU_KERNEL_CODE_BEGIN
#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels use the global overloads.

#include <cfenv>
HIP_CPU_KERNEL_CODE_END
