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
    if (model().amd && threads[axis] > most_threads) return "a block holds at most 1024 threads";
    if (!model().amd && threads[axis] > (axis < 2 ? 1024 : 64)) {
      return "a block's sides stop at 1024, 1024 and 64";
    }
    if (blocks[axis] > (axis == 0 ? INT32_MAX : 65535)) {
      return "a grid's sides stop at 2147483647, 65535 and 65535";
    }
    // Unchecked, a program stands for either vendor. The checker follows the GPU that it models.
    if ((model().amd || !observed) && blocks[axis] * threads[axis] > UINT32_MAX) {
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

inline hipError_t refuse(hipError_t error, [[maybe_unused]] const Launch& launch,
                         [[maybe_unused]] const std::string& reason,
                         [[maybe_unused]] const std::string& remedy) {
  if constexpr (observed) observer::launch_refused(launch, reason, remedy);
  return fail(error);
}

inline hipError_t require_shared_bytes(const Launch& launch) {
  const std::size_t opted_in = opt_in_of(launch.kernel);
  const std::size_t allowed = opted_in > 0 ? opted_in + launch.static_bytes : model().shared_bytes;
  const bool static_fits = launch.static_bytes <= model().shared_bytes;
  if (static_fits && launch.shared_bytes <= allowed - launch.static_bytes) return hipSuccess;

  std::string asks = "it asks for " + std::to_string(launch.shared_bytes);
  if (launch.static_bytes > 0) {
    asks += " dynamic and " + std::to_string(launch.static_bytes) + " static";
  }
  asks += " bytes of shared memory, and ";
  if (static_fits) {
    return refuse(hipErrorInvalidValue, launch,
                  asks + "this kernel may have " + std::to_string(allowed),
                  remedy_for_shared_bytes(launch.shared_bytes + launch.static_bytes));
  }
  return refuse(hipErrorInvalidValue, launch,
                asks + "static arrays may have " + std::to_string(model().shared_bytes),
                launch.static_bytes > model().opt_in_bytes
                    ? "ask for less"
                    : "make the arrays dynamic, and opt in with hipFuncSetAttribute");
}

inline hipError_t require_limits(const Launch& launch) {
  if (const char* fault = fault_in_shape(launch.grid, launch.block)) {
    return refuse(model().amd ? hipErrorInvalidConfiguration : hipErrorInvalidValue, launch, fault,
                  "change the grid or the block, and call hipGetLastError() after a launch");
  }
  const std::size_t threads = count_of(launch.block);
  if (launch.most_threads != 0 && threads > launch.most_threads) {
    return refuse(hipErrorInvalidValue, launch,
                  "its blocks have " + std::to_string(threads) +
                      " threads, and the kernel's __launch_bounds__ allow " +
                      std::to_string(launch.most_threads),
                  "launch smaller blocks, or raise the bound");
  }
  if (const hipError_t status = require_shared_bytes(launch)) return status;
  if (!launch.cooperative || count_of(launch.grid) <= capacity_for(launch)) return hipSuccess;
  return refuse(hipErrorCooperativeLaunchTooLarge, launch,
                "it is cooperative, and this GPU holds only " +
                    std::to_string(capacity_for(launch)) + " such blocks at a time",
                "size the grid with hipOccupancyMaxActiveBlocksPerMultiprocessor");
}

inline hipError_t run_blocks(const Launch& launch) {
  if constexpr (observed) return static_cast<hipError_t>(observer::run_blocks(launch));
  // Exactly sized, so that AddressSanitizer sees an overrun.
  const std::unique_ptr<unsigned char[]> memory(new unsigned char[launch.shared_bytes]);
  dynamic_shared_memory = memory.get();
  thread_local Block block;
  block.prepare(launch);
  for (std::uint64_t number = 0; number < count_of(launch.grid); ++number) {
    std::memset(memory.get(), 0xFF, launch.shared_bytes);  // NaN: no block may count on it.
    if (const hipError_t error = block.run(number)) return error;
  }
  return hipSuccess;
}

HIP_CPU_CORE hipError_t run(const Launch& launch) {
  if (Block::running != nullptr) cannot_model("launches from kernels");
  if (const hipError_t status = require_limits(launch)) return status;
  if (const hipError_t status = require(launch.stream)) return status;
  const hipError_t status = run_blocks(launch);
  if (status == hipSuccess) return status;
  kernel_error = status;
  return fail(status);
}

}  // namespace hip_cpu
