// One launch, and how its arguments reach a thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include <hip/detail/kernels.hpp>
#include <hip/detail/language.hpp>
#include <hip/detail/streams.hpp>

#define HIP_KERNEL_NAME(...) __VA_ARGS__

namespace hip_cpu {

struct Launch {
  const void* kernel = nullptr;  // Unless the arguments choose it.
  dim3 grid = {}, block = {};
  std::size_t shared_bytes = 0;
  hipStream_t stream = nullptr;
  bool cooperative = false;

  void (*run_thread)(const void* call) = nullptr;
  const void* call = nullptr;                      // It holds the arguments.
  std::size_t static_bytes = 0, most_threads = 0;  // The kernel's own, if an observer knows them.
};

constexpr std::uint64_t count_of(dim3 sides) {
  return std::uint64_t{sides.x} * sides.y * sides.z;
}

// How many of its blocks the GPU holds at a time.
inline std::uint64_t capacity_for(const Launch& launch) {
  const int each = occupancy(count_of(launch.block), launch.shared_bytes + launch.static_bytes);
  return std::uint64_t(std::max(each, 1)) * std::uint64_t(model().multiprocessor.count);
}

HIP_CPU_CORE hipError_t run(const Launch& launch);

}  // namespace hip_cpu

#ifdef HIP_CPU_OBSERVED
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) \
  (kernel)<<<(grid), (block), (bytes), (stream)>>>(__VA_ARGS__)

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                           std::size_t bytes = 0, hipStream_t stream = nullptr);

template <typename... Parameters>
hipError_t hipLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                           std::size_t bytes = 0, hipStream_t stream = nullptr) {
  return hipLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments, bytes,
                         stream);
}

hipError_t hipLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                      std::size_t bytes = 0, hipStream_t stream = nullptr);

template <typename... Parameters>
hipError_t hipLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                      void** arguments, std::size_t bytes = 0,
                                      hipStream_t stream = nullptr) {
  return hipLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,
                                    bytes, stream);
}
#else
#define hipLaunchCooperativeKernel hipLaunchKernel
#endif
