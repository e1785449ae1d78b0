// Where the vendors differ: a few functions give other values on AMD's GPUs, and nvcc lacks a few.
#pragma once

// It marks a function. An observer's compiler makes a note of each call where the condition holds.
#if defined(HIP_CPU_OBSERVED) && defined(__CUDA_ARCH__) && !defined(__HIP_PLATFORM_AMD__)
#define HIP_CPU_NVCC_REFUSES(condition, what) \
  __attribute__((diagnose_if(condition, "nvcc refuses " what, "warning")))
#else
#define HIP_CPU_NVCC_REFUSES(condition, what)
#endif

namespace hip_cpu {

#ifdef __HIP_PLATFORM_AMD__
inline constexpr bool as_amd = true;
#else
inline constexpr bool as_amd = false;
#endif

#ifdef __CUDA_ARCH__
inline constexpr bool before_sm_80 = __CUDA_ARCH__ < 800;
#endif

}  // namespace hip_cpu
