// The host's side of a launch.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <hip/detail/launch.hpp>
#include <kernelcheck/unit.hpp>

namespace kernelcheck {

// It lives while a launch's arguments are evaluated, and the kernel's stub takes it.
struct Configuration {
  Configuration(const char* file, int line, dim3 grid, dim3 block, std::size_t bytes = 0,
                hipStream_t stream = nullptr);
  ~Configuration();

  hip_cpu::Launch launch;
  Configuration* outer;
  bool taken = false;
};

void launch_with(const Kernel& kernel, void* const* arguments);

template <typename... Arguments>
[[gnu::always_inline]] inline void launch(const Kernel& kernel, Arguments&... arguments) {
  void* const addresses[] = {(void*)__builtin_addressof(arguments)..., nullptr};
  launch_with(kernel, addresses);
}

// Each thread gets the bits of an argument: see hip_cpu::Argument.
template <typename T, typename Passed = typename hip_cpu::Argument<T>::Passed>
struct Bits {
  [[gnu::always_inline]] Passed pass(void* value) {
    if constexpr (std::is_same_v<Passed, T>) {
      return *static_cast<std::remove_reference_t<T>*>(value);
    } else {
      return __builtin_memcpy(own, value, sizeof(T));
    }
  }
  alignas(T) char own[sizeof(T)];
};

template <typename Indices, typename... Types>
struct Signature;

template <std::size_t... indices, typename... Types>
struct Signature<std::index_sequence<indices...>, Types...> {
  static constexpr Parameter parameters[] = {
      {sizeof(Types), std::is_const_v<std::remove_pointer_t<Types>>}..., {}};

  __attribute__((no_sanitize("thread"))) static void call(void* body, void* const* arguments) {
    using Body = void (*)(typename hip_cpu::Argument<Types>::Passed...);
    reinterpret_cast<Body>(body)(Bits<Types>{}.pass(arguments[indices])...);
  }
};

template <typename T>
struct Unqualified : std::remove_cv<T> {};
template <typename T>
struct Unqualified<T* __restrict__> : std::remove_cv<T*> {};
template <typename T>
struct Unqualified<T& __restrict__> : std::remove_cv<T&> {};

template <typename... Types>
constexpr Kernel describe(const char* name, const char* parameter_names,
                          std::size_t most_threads = 0, std::size_t = 0, std::size_t = 0) {
  using Own = Signature<std::index_sequence_for<Types...>,
                        typename Unqualified<std::remove_cv_t<Types>>::type...>;
  return {name, parameter_names, Own::parameters, sizeof...(Types), most_threads, Own::call};
}

}  // namespace kernelcheck

// The alignment is the rewriter's tag for __shared__.
template <typename T>
T& hip_cpu::private_shared() {
#ifdef KERNELCHECK_WATCHED
  __attribute__((aligned(1UL << 27))) static T storage;
#else
  thread_local T storage;
#endif
  return storage;
}
