// A kernel's attributes and occupancy. Its registers are unknown here, and so never the limit.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <hip/detail/device.hpp>

enum hipFuncAttribute {
  hipFuncAttributeMaxDynamicSharedMemorySize,
  hipFuncAttributePreferredSharedMemoryCarveout,
};

struct hipFuncAttributes {
  std::size_t sharedSizeBytes = 0, constSizeBytes = 0, localSizeBytes = 0;
  int maxThreadsPerBlock = hip_cpu::most_threads, maxDynamicSharedSizeBytes = 0;
  int numRegs = 0, ptxVersion = 90, binaryVersion = 90, preferredShmemCarveout = -1;
};

namespace hip_cpu {

HIP_CPU_CORE void opt_in(const void* kernel, std::size_t bytes);
// The dynamic bytes that a kernel opted in to, or 0.
HIP_CPU_CORE std::size_t opt_in_of(const void* kernel);

// Only an observer knows a kernel's static arrays.
template <typename Kernel>
std::size_t static_bytes_of([[maybe_unused]] Kernel* kernel) {
  if constexpr (observed) {
    return observer::static_shared_bytes(reinterpret_cast<const void*>(kernel));
  }
  return 0;
}

// How many such blocks one multiprocessor holds at a time.
inline int occupancy(std::size_t threads, std::size_t shared_bytes) {
  const Multiprocessor& holds = model().multiprocessor;
  const std::size_t reserved = !model().amd && model().major >= 8 ? kib : 0;
  const std::size_t warps = (threads + model().lanes - 1) / model().lanes;
  return std::min({holds.threads / int(warps * model().lanes),
                   int(holds.shared_bytes / std::max<std::size_t>(shared_bytes + reserved, 1)),
                   holds.blocks});
}

}  // namespace hip_cpu

template <typename Kernel>
hipError_t hipFuncSetAttribute(Kernel* kernel, hipFuncAttribute attribute, int value) {
  using namespace hip_cpu;
  if (kernel == nullptr) return misuse(hipErrorInvalidDeviceFunction, "its kernel is null");
  if (attribute != hipFuncAttributeMaxDynamicSharedMemorySize) return hipSuccess;
  const std::size_t fixed = static_bytes_of(kernel);
  if (value < 0 || std::size_t(value) + fixed > model().opt_in_bytes) {
    const std::string more = fixed > 0 ? " dynamic and " + std::to_string(fixed) + " static" : "";
    return misuse(hipErrorInvalidValue, "it asks for " + std::to_string(value) + more +
                                            " bytes of shared memory, and this GPU gives a block " +
                                            std::to_string(model().opt_in_bytes));
  }
  if (!model().amd) opt_in(reinterpret_cast<const void*>(kernel), std::size_t(value));
  return hipSuccess;
}

template <typename Kernel>
hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, Kernel* kernel) {
  const std::size_t opted_in = hip_cpu::opt_in_of(reinterpret_cast<const void*>(kernel));
  hipFuncAttributes found;
  found.sharedSizeBytes = hip_cpu::static_bytes_of(kernel);
  found.maxDynamicSharedSizeBytes =
      int(opted_in > 0 ? opted_in : hip_cpu::model().shared_bytes - found.sharedSizeBytes);
  return hip_cpu::answer(attributes, found);
}

template <typename Kernel>
hipError_t hipFuncSetCacheConfig(Kernel /*kernel*/, hipFuncCache_t /*preference*/) {
  return hipSuccess;
}

template <typename Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel, int threads,
                                                        std::size_t shared_bytes) {
  if (threads <= 0) return hip_cpu::misuse(hipErrorInvalidValue, "its block has no threads");
  hipFuncAttributes limits;
  if (const hipError_t status = hipFuncGetAttributes(&limits, kernel)) return status;
  const bool fits = threads <= limits.maxThreadsPerBlock &&
                    shared_bytes <= std::size_t(limits.maxDynamicSharedSizeBytes);
  return hip_cpu::answer(
      blocks,
      fits ? hip_cpu::occupancy(std::size_t(threads), shared_bytes + limits.sharedSizeBytes) : 0);
}

// The largest block among those that keep the most threads resident.
template <typename Kernel, typename BytesFor>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block, Kernel kernel,
                                                         BytesFor bytes_for, int most = 0) {
  const int lanes = static_cast<int>(hip_cpu::model().lanes);
  int best_blocks = 0;
  int best_threads = 0;
  for (int threads = std::min<int>(most > 0 ? most : INT32_MAX, hip_cpu::most_threads); threads > 0;
       threads = (threads - 1) / lanes * lanes) {
    int blocks = 0;
    hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, bytes_for(threads));
    if (blocks * threads <= best_blocks * best_threads) continue;
    best_blocks = blocks;
    best_threads = threads;
  }
  const hipError_t status =
      hip_cpu::answer(grid, best_blocks * hip_cpu::model().multiprocessor.count);
  return status != hipSuccess ? status : hip_cpu::answer(block, best_threads);
}

template <typename Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel kernel,
                                             std::size_t shared_bytes = 0, int most = 0) {
  return hipOccupancyMaxPotentialBlockSizeVariableSMem(
      grid, block, kernel, [shared_bytes](int /*threads*/) { return shared_bytes; }, most);
}
