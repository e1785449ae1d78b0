// The keywords and variables that a GPU compiler builds in.
#pragma once

#include <ctime>

#include <hip/detail/observer.hpp>
#include <hip/detail/vector_types.hpp>

// An observer gives these keywords its own meaning.
#ifndef HIP_CPU_OBSERVED
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
// Blocks run one at a time on a host thread, so one copy per host thread is one per block.
#define __shared__ thread_local
// The capture makes use outside a function, where no launch has begun, a compile error.
#define HIP_DYNAMIC_SHARED(type, name) \
  auto* const name = [&] { return static_cast<type*>(::hip_cpu::dynamic_shared_memory); }();
#endif

#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned nx = 1, unsigned ny = 1, unsigned nz = 1) : x(nx), y(ny), z(nz) {}
  constexpr dim3(const uint3& sides) : x(sides.x), y(sides.y), z(sides.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#ifndef HIP_CPU_LANES
#define HIP_CPU_LANES ::hip_cpu::models[0].lanes
#endif

#if defined(HIP_CPU_OBSERVED) && !defined(HIP_CPU_BUILDING_CORE)
extern __device__ const uint3 threadIdx, blockIdx, blockDim, gridDim;
#else
[[gnu::used]] inline __thread uint3 threadIdx, blockIdx, blockDim, gridDim;
#endif

// nvcc and current ROCm take it in no constant expression, and an observer can hold to that.
#if defined(HIP_CPU_BUILDING_CORE)
[[gnu::used]] inline int warpSize = HIP_CPU_LANES;
#elif defined(HIP_CPU_OBSERVED) && !defined(HIP_CPU_CONSTANT_WARP_SIZE)
extern __device__ const int warpSize;
#else
static constexpr int warpSize = HIP_CPU_LANES;
#endif

// Older samples spell them so.
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

namespace hip_cpu {

inline thread_local void* dynamic_shared_memory = nullptr;

// Waits for the block, and returns how many of its threads came with a true `vote`.
HIP_CPU_CORE unsigned barrier(bool vote);
// Lets the block's other threads run first.
HIP_CPU_CORE void yield();
[[noreturn]] HIP_CPU_CORE void cannot_model(const char* feature);

// A kernel has broken a rule of the function that it called.
[[noreturn]] inline void misused([[maybe_unused]] const char* reason,
                                 [[maybe_unused]] const char* remedy) {
  if constexpr (observed) observer::kernel_misuses(reason, remedy);
  __builtin_trap();
}

}  // namespace hip_cpu

inline void __syncthreads() {
  hip_cpu::barrier(false);
}
inline int __syncthreads_count(int predicate) {
  return static_cast<int>(hip_cpu::barrier(predicate != 0));
}
inline int __syncthreads_or(int predicate) {
  return static_cast<int>(hip_cpu::barrier(predicate != 0) > 0);
}
inline int __syncthreads_and(int predicate) {
  return static_cast<int>(hip_cpu::barrier(predicate == 0) == 0);
}

inline void __nanosleep(unsigned /*nanoseconds*/) {
  hip_cpu::yield();
}
[[noreturn]] inline void __trap() {
  __builtin_trap();
}

// It ticks at the 1 GHz that the device's properties state.
inline long long clock64() {
  if constexpr (hip_cpu::observed) hip_cpu::observer::clock_read();
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}
