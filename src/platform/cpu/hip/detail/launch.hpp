// One launch, and how its arguments reach a thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <hip/detail/language.hpp>
#include <hip/detail/streams.hpp>

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchCooperativeKernel hipLaunchKernel

namespace hip_cpu {

struct Launch {
  const char* file;
  int line;
  const void* kernel = nullptr;  // Unless the arguments choose it.
  dim3 grid = {}, block = {};
  std::size_t shared_bytes = 0;
  hipStream_t stream = nullptr;

  void (*run_thread)(const void* call) = nullptr;
  const void* call = nullptr;                      // It holds the arguments.
  std::size_t static_bytes = 0, most_threads = 0;  // The kernel's own, if an observer knows them.
};

constexpr std::uint64_t count_of(dim3 sides) {
  return std::uint64_t{sides.x} * sides.y * sides.z;
}

HIP_CPU_CORE hipError_t run(const Launch& launch);

// A GPU gives each thread the bits of an argument, and runs no constructor or destructor for it.
// C++ passes an object that has either by its address, so here the address of such bits stands in.
template <typename T,
          bool plain = std::is_reference_v<T> || (std::is_trivially_copy_constructible_v<T> &&
                                                  std::is_trivially_destructible_v<T>)>
struct Argument {
  using Passed = T;
  [[nodiscard]] T pass() const { return value; }
  T value;
};

template <typename T>
struct Argument<T, false> {
  using Passed = const void*;
  explicit Argument(const T& value) {
    __builtin_memcpy(bits, static_cast<const void*>(&value), sizeof(T));
  }
  [[nodiscard]] const void* pass(Argument&& own = {}) const { return &(own = *this); }
  Argument() = default;
  alignas(T) char bits[sizeof(T)];
};

}  // namespace hip_cpu

#ifdef HIP_CPU_OBSERVED
// The rewriter turns this call into a launch, as it does <<<...>>>.
#define hipLaunchKernelGGL(kernel, ...) __hip_cpu_launch((kernel), __VA_ARGS__)

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                           std::size_t bytes = 0, hipStream_t stream = nullptr,
                           const char* file = __builtin_FILE(), int line = __builtin_LINE());

template <typename... Parameters>
hipError_t hipLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                           std::size_t bytes = 0, hipStream_t stream = nullptr,
                           const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return hipLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments, bytes,
                         stream, file, line);
}
#endif
