// Launches: refuse what a GPU would refuse, then run the blocks one after another.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>

#include <hip/detail/block.hpp>
#include <hip/detail/kernel_macro.hpp>
#include <hip/detail/streams.hpp>

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, ...) HIP_CPU_KERNEL(kernel).launch(__VA_ARGS__)

enum hipFuncAttribute { hipFuncAttributeMaxDynamicSharedMemorySize };

namespace hip_cpu {

inline thread_local void* dynamic_shared_memory = nullptr;

inline std::mutex opt_in_mutex;
inline std::map<const void*, std::size_t> opted_in_bytes;

// The dynamic bytes that a kernel opted in to, or 0. A template whose arguments the launch deduces
// has no address to look up, and gets the largest opt-in of any kernel.
inline std::size_t opt_in_of(const void* kernel) {
  const std::lock_guard lock(opt_in_mutex);
  std::size_t largest = 0;
  for (const auto& [address, bytes] : opted_in_bytes) {
    if (address == kernel) return bytes;
    largest = std::max(largest, bytes);
  }
  return kernel == nullptr && largest > limits.sharedMemPerBlock ? largest : 0;
}

struct Launch {
  const char* file;
  int line;
  dim3 grid = {}, block = {};
  std::size_t shared_bytes = 0;

  [[nodiscard]] const char* shape_fault() const {
    const std::uint64_t blocks[] = {grid.x, grid.y, grid.z};
    const std::uint64_t threads[] = {block.x, block.y, block.z};
    for (int axis = 0; axis < 3; ++axis) {
      if (blocks[axis] == 0 || threads[axis] == 0) return "a side of the grid or block is 0";
      if (threads[axis] > std::uint64_t(limits.maxThreadsDim[axis])) {
        return "a block's sides stop at 1024, 1024 and 64";
      }
      if (blocks[axis] > std::uint64_t(limits.maxGridSize[axis])) {
        return "a grid's sides stop at 2147483647, 65535 and 65535";
      }
      if (blocks[axis] * threads[axis] > UINT32_MAX) {
        return "on AMD, grid x block must stay below 2^32 along each axis";
      }
    }
    const bool too_many =
        threads[0] * threads[1] * threads[2] > std::uint64_t(limits.maxThreadsPerBlock);
    return too_many ? "a block holds at most 1024 threads" : nullptr;
  }

  void refuse(hipError_t error, const std::string& reason) const {
    hooks::launch_refused(file, line, reason.c_str());
    fail(error);
  }

  void run(const void* kernel, const std::function<void()>& thread) const {
    if (const char* fault = shape_fault()) return refuse(hipErrorInvalidConfiguration, fault);
    const std::size_t opt_in = opt_in_of(kernel);
    const std::size_t allowed = opt_in > 0 ? opt_in : limits.sharedMemPerBlock;
    if (shared_bytes > allowed) {
      return refuse(hipErrorInvalidValue, "it asks for " + std::to_string(shared_bytes) +
                                              " bytes of shared memory, and this kernel may have " +
                                              std::to_string(allowed));
    }

    // Exactly sized, so that AddressSanitizer sees an overrun.
    const std::unique_ptr<unsigned char[]> memory(new unsigned char[shared_bytes]);
    dynamic_shared_memory = memory.get();
    gridDim = grid;
    blockDim = block;
    hooks::launch_begins(file, line, shared_bytes,
                         opt_in > 0 ? limits.sharedMemPerBlockOptin : limits.sharedMemPerBlock);
    const std::uint64_t blocks = std::uint64_t{grid.x} * grid.y * grid.z;
    for (std::uint64_t i = 0; i < blocks && !hooks::launch_stopped(); ++i) {
      blockIdx = {unsigned(i % grid.x), unsigned(i / grid.x % grid.y),
                  unsigned(i / grid.x / grid.y)};
      std::memset(memory.get(), 0xFF, shared_bytes);  // NaN: no block may count on what it finds.
      run_block(thread);
    }
    if (!hooks::launch_ends()) fail(hipErrorLaunchFailure);
  }
};

struct Identity {
  template <typename Function>
  Function* operator()(Function* function) const;
};

template <typename CallByName, typename FindAddress>
class Launcher {
 public:
  Launcher(const char* file, int line, CallByName by_name, FindAddress find_address)
      : launch_{file, line}, by_name_(by_name), find_address_(find_address) {}

  // kernel<<<grid, block, bytes, stream>>>(arguments) is configure(grid, ...)(arguments).
  Launcher& configure(dim3 grid, dim3 block, std::size_t bytes = 0,
                      hipStream_t /*stream*/ = nullptr) {
    launch_ = {launch_.file, launch_.line, grid, block, bytes};
    return *this;
  }

  template <typename... Arguments>
  void operator()(Arguments... arguments) const {
    if constexpr (std::is_invocable_v<FindAddress, Identity>) {
      const auto kernel = find_address_(Identity{});
      const auto* address = reinterpret_cast<const void*>(kernel);
      if constexpr (std::is_invocable_v<decltype(kernel), Arguments...>) {
        run(address, [=] { kernel(arguments...); });
      } else {  // Default arguments are known only by name.
        run(address, [=, kernel_by_name = by_name_] { kernel_by_name(arguments...); });
      }
    } else {
      run(nullptr, [=, kernel_by_name = by_name_] { kernel_by_name(arguments...); });
    }
  }

  template <typename... Arguments>
  void launch(dim3 grid, dim3 block, std::size_t bytes, hipStream_t stream,
              Arguments... arguments) {
    configure(grid, block, bytes, stream)(arguments...);
  }

 private:
  template <typename Call>
  void run(const void* kernel, const Call& call) const {
    launch_.run(kernel, [&call] {
      const Call own_copy = call;  // A kernel's arguments are its own, not the host's memory.
      hooks::thread_runs();
      own_copy();
      hooks::thread_returns();
    });
  }

  Launch launch_;
  CallByName by_name_;
  FindAddress find_address_;
};

}  // namespace hip_cpu

template <typename Kernel>
hipError_t hipFuncSetAttribute(Kernel* kernel, hipFuncAttribute /*attribute*/, int bytes) {
  using namespace hip_cpu;
  if (kernel == nullptr) return fail(hipErrorInvalidDeviceFunction);
  if (bytes < 0 || std::size_t(bytes) > limits.sharedMemPerBlockOptin) {
    return fail(hipErrorInvalidValue);
  }
  const std::lock_guard lock(opt_in_mutex);
  opted_in_bytes[reinterpret_cast<const void*>(kernel)] = std::size_t(bytes);
  return hipSuccess;
}
