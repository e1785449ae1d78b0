// Comes before every HIP or CUDA file: what nvcc and hipcc build in, and what Clang expects.
#pragma once

// clang-format off
#include <kernelcheck/keywords.hpp>
#include <kernelcheck/device_library.hpp>
// clang-format on

#define __syncthreads __syncthreads_of_the_platform  // Clang has a builtin of that name.
#include <hip/hip_runtime.h>

#include <kernelcheck/spaces.hpp>
#include <kernelcheck/tally.hpp>
#ifdef __HIP_PLATFORM_AMD__
#include <kernelcheck/amd_builtins.hpp>
#endif

// The commonest call of all goes straight to the runtime.
namespace hip_cpu {
__host__ __device__ void __synchronise_block();
}
using hip_cpu::__synchronise_block;
#undef __syncthreads
#define __syncthreads __synchronise_block

// Clang turns <<<...>>> into calls of these.
extern "C" {
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t bytes = 0,
                                     hipStream_t stream = nullptr) noexcept;
hipError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                            size_t bytes, hipStream_t stream);
}

// The checker's plugin puts in calls of these. lower/source/marks.hpp says where.
extern "C" {
constexpr long long __kernelcheck_index(long long index, long long /*extent*/, bool /*of_member*/,
                                        const char* /*type*/) {
  return index;
}
void __kernelcheck_name_allocation(const char* name) noexcept;
void __kernelcheck_size_copy(const volatile void* start, size_t bytes) noexcept;
}

#define _ALIGNS _Alignas  // lower/source/spellings.hpp puts it in the place of some alignas.

#ifdef __CUDACC__
#include <cuda_runtime.h>
#elif defined(__HIP_PLATFORM_NVIDIA__)
#define __CUDACC__ 1  // There hipcc is nvcc. Our own headers have kept to HIP's names, though.
#endif
