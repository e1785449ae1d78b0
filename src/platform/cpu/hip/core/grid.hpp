// Launches: refuse what a GPU would refuse, then run the blocks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include <hip/core/block.hpp>
#include <hip/core/queue.hpp>
#include <hip/detail/kernels.hpp>

namespace hip_cpu {

inline std::mutex opt_in_mutex;
inline std::map<const void*, std::size_t> opted_in_bytes;

HIP_CPU_CORE void opt_in(const void* kernel, std::size_t bytes) {
  const std::lock_guard lock(opt_in_mutex);
  opted_in_bytes[kernel] = bytes;
}

// A template whose arguments the launch deduces has no address to look up, and gets the largest
// opt-in of any kernel.
HIP_CPU_CORE std::size_t opt_in_of(const void* kernel) {
  const std::lock_guard lock(opt_in_mutex);
  std::size_t largest = 0;
  for (const auto& [address, bytes] : opted_in_bytes) {
    if (address == kernel) return bytes;
    largest = std::max(largest, bytes);
  }
  return kernel == nullptr && largest > model().shared_bytes ? largest : 0;
}

inline const char* fault_in_shape(dim3 grid, dim3 block) {
  const std::uint64_t blocks[] = {grid.x, grid.y, grid.z};
  const std::uint64_t threads[] = {block.x, block.y, block.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (blocks[axis] == 0 || threads[axis] == 0) return "a side of the grid or block is 0";
    if (threads[axis] > (axis < 2 ? 1024 : 64)) return "a block's sides stop at 1024, 1024 and 64";
    if (blocks[axis] > (axis == 0 ? INT32_MAX : 65535)) {
      return "a grid's sides stop at 2147483647, 65535 and 65535";
    }
    if (blocks[axis] * threads[axis] > UINT32_MAX) {
      return "on AMD, grid x block must stay below 2^32 along each axis";
    }
  }
  const bool too_many = threads[0] * threads[1] * threads[2] > most_threads;
  return too_many ? "a block holds at most 1024 threads" : nullptr;
}

// What to do about a launch that needs `bytes` of shared memory in all, and may not have them.
inline std::string remedy_for_shared_bytes(std::size_t bytes) {
  const std::string most = std::to_string(model().opt_in_bytes);
  if (bytes > model().opt_in_bytes) {
    return "ask for less: this GPU gives a block " + most + " bytes";
  }
  return "ask for less, or opt in first with hipFuncSetAttribute (up to " + most + " bytes)";
}

inline hipError_t require_limits(const Launch& launch) {
  if (const char* fault = fault_in_shape(launch.grid, launch.block)) {
    if constexpr (observed) {
      observer::launch_refused(
          launch, fault, "change the grid or the block, and call hipGetLastError() after a launch");
    }
    return fail(hipErrorInvalidConfiguration);
  }
  const std::size_t opted_in = opt_in_of(launch.kernel);
  const std::size_t allowed = opted_in > 0 ? opted_in : model().shared_bytes;
  if (launch.shared_bytes <= allowed) return hipSuccess;
  if constexpr (observed) {
    observer::launch_refused(launch,
                             "it asks for " + std::to_string(launch.shared_bytes) +
                                 " bytes of shared memory, and this kernel may have " +
                                 std::to_string(allowed),
                             remedy_for_shared_bytes(launch.shared_bytes));
  }
  return fail(hipErrorInvalidValue);
}

inline hipError_t run_blocks(const Launch& launch) {
  // Exactly sized, so that AddressSanitizer sees an overrun. An observer has a buffer of its own.
  const std::size_t bytes = observed ? 0 : launch.shared_bytes;
  const std::unique_ptr<unsigned char[]> memory(new unsigned char[bytes]);
  dynamic_shared_memory = memory.get();
  const dim3 grid = launch.grid;
  gridDim = grid;
  blockDim = launch.block;

#ifdef HIP_CPU_OBSERVED
  static Block& block = *new Block;  // Never destroyed: exit() may be called on one of its stacks.
#else
  thread_local Block block;
#endif
  block.prepare(launch);
  for (std::uint64_t i = 0; i < std::uint64_t{grid.x} * grid.y * grid.z; ++i) {
    blockIdx = {unsigned(i % grid.x), unsigned(i / grid.x % grid.y), unsigned(i / grid.x / grid.y)};
    std::memset(memory.get(), 0xFF, bytes);  // NaN: no block may count on what it finds.
    if constexpr (observed) observer::block_begins();
    if (const hipError_t error = block.run()) return error;
    if constexpr (observed) observer::block_ends();
  }
  return hipSuccess;
}

HIP_CPU_CORE hipError_t run(const Launch& launch) {
  if (!observed && Block::running != nullptr) cannot_model("launches from kernels");
  if (const hipError_t status = require_limits(launch)) return status;
  if (const hipError_t status = require(launch.stream)) return status;
  if constexpr (observed) observer::launch_begins(launch);
  const hipError_t status = run_blocks(launch);
  if constexpr (observed) observer::launch_ends(status == hipSuccess);
  if (status == hipErrorLaunchFailure) kernel_error = status;
  return status == hipSuccess ? status : fail(status);
}

}  // namespace hip_cpu
