// All that differs between platforms: how a launch tells its status, and hints for NVIDIA.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>

#include "tuning.hpp"

#if defined(__CUDA_ARCH__) && !defined(HIP_CPU_RUNTIME)
#define DYNAMIC_SHARED_SM __CUDA_ARCH__
#else
#define DYNAMIC_SHARED_SM 0
#endif

namespace dynamic_shared::detail {

// Unlike <<<...>>> and hipGetLastError, this returns the status of this launch alone.
template <typename Job, typename Plan>
hipError_t launch_kernel(void (*kernel)(Job, Plan), dim3 grid, dim3 block, std::size_t shared_bytes,
                         hipStream_t stream, Job job, Plan plan) {
  void* arguments[] = {&job, &plan};
#ifdef HIP_CPU_RUNTIME  // With no compiler to record them, it needs the parameters' types.
  return hipLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
#else
  return hipLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,
                         shared_bytes, stream);
#endif
}

// For __launch_bounds__. Two large blocks were measured on Hopper. Elsewhere they may not fit a
// processor, or fit only by spilling registers.
constexpr int resident_blocks = DYNAMIC_SHARED_SM / 100 == 9 ? least_blocks : 1;

// On a miss, the cache fetches all 256 bytes around the address.
__device__ inline __uint128_t load_fetching_more(const __uint128_t* address) {
#if DYNAMIC_SHARED_SM >= 800
  std::uint64_t low, high;
  asm volatile("ld.global.L2::256B.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(address));
  return __uint128_t{high} << 64 | low;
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
