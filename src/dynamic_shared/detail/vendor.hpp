// All that differs between platforms: how a launch tells its status, and hints for NVIDIA.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "tuning.hpp"

#if defined(__CUDA_ARCH__) && !defined(HIP_CPU_RUNTIME)
#define DYNAMIC_SHARED_SM __CUDA_ARCH__
#else
#define DYNAMIC_SHARED_SM 0
#endif

namespace dynamic_shared::detail {

// What a planner decides: the kernel, its second argument, and the launch around them.
template <typename Job, typename Plan>
struct Launch {
  // Unlike <<<...>>> and hipGetLastError, this returns the status of this launch alone.
  hipError_t start(Job job, hipStream_t stream) const {
    void* arguments[] = {&job, const_cast<Plan*>(&plan)};
#ifdef HIP_CPU_RUNTIME  // With no compiler to record them, it needs the parameters' types.
    const auto function = kernel;
#else
    const auto* const function = reinterpret_cast<const void*>(kernel);
#endif
    return hipLaunchKernel(function, grid, block, arguments, shared_bytes, stream);
  }

  void (*kernel)(Job, Plan);
  Plan plan;
  dim3 grid, block;
  int shared_bytes;
};

// For __launch_bounds__. Two large blocks were measured on Hopper. Elsewhere they may not fit a
// processor, or fit only by spilling registers.
constexpr int resident_blocks = DYNAMIC_SHARED_SM / 100 == 9 ? least_blocks : 1;

// On a miss, the cache fetches all `lines` around the address: 1 or 2.
template <int lines>
__device__ __uint128_t load_lines(const __uint128_t* address) {
#if DYNAMIC_SHARED_SM >= 800
  std::uint64_t low, high;
  asm volatile("ld.global.L2::%3B.v2.u64 {%0, %1}, [%2];"
               : "=l"(low), "=l"(high)
               : "l"(address), "n"(lines * line_bytes));
  return __uint128_t{high} << 64 | low;
#else
  return *address;
#endif
}

__device__ inline std::uint32_t load_line(const std::uint32_t* address) {
#if DYNAMIC_SHARED_SM >= 800
  std::uint32_t word;
  asm volatile("ld.global.L2::128B.u32 %0, [%1];" : "=r"(word) : "l"(address));
  return word;
#else
  return *address;
#endif
}

__device__ inline void prefetch([[maybe_unused]] const void* address) {
#if DYNAMIC_SHARED_SM > 0
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

}  // namespace dynamic_shared::detail

#undef DYNAMIC_SHARED_SM
