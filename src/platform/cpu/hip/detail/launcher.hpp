// Turns each way to spell a launch into one Launch, for a compiler that knows of no kernels.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <hip/detail/launch.hpp>

// A kernel's name may be a template or an overload set, which only a lambda can carry. The first
// lambda calls it by name; the second gives its address, where the name alone settles that.
#define HIP_CPU_KERNEL(...)                                            \
  ::hip_cpu::launcher(                                                 \
      [&](auto... hip_arguments) { (__VA_ARGS__)(hip_arguments...); }, \
      [&](auto hip_identity) -> decltype(hip_identity(__VA_ARGS__)) { return __VA_ARGS__; })
#define hipLaunchKernelGGL(kernel, ...) HIP_CPU_KERNEL(kernel).launch(__VA_ARGS__)

namespace hip_cpu {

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

template <typename Call>
hipError_t run(Launch launch, const Call& call) {
  launch.run_thread = [](const void* closure) { (*static_cast<const Call*>(closure))(); };
  launch.call = &call;
  return run(launch);
}

template <typename... Parameters>
hipError_t run(Launch launch, void (*kernel)(Parameters...), Argument<Parameters>... arguments) {
  launch.kernel = reinterpret_cast<const void*>(kernel);
  using Function = void (*)(typename Argument<Parameters>::Passed...);
  const auto function = reinterpret_cast<Function>(const_cast<void*>(launch.kernel));
  return run(launch, [=] { function(arguments.pass()...); });
}

template <typename Derived>
struct Configurable {
  Derived& configure(dim3 grid, dim3 block, std::size_t bytes = 0, hipStream_t stream = nullptr) {
    settings = {settings.kernel, grid, block, bytes, stream};
    return static_cast<Derived&>(*this);
  }
  Launch settings;
};

// The arguments choose among templates, overloads or default arguments.
template <typename ByName, typename Kernel = void>
struct Launcher : Configurable<Launcher<ByName>> {
  template <typename... Arguments>
  void operator()(Arguments... arguments) const {
    run(this->settings, [&call = by_name, arguments...] { call(arguments...); });
  }
  template <typename... Arguments>
  void launch(dim3 grid, dim3 block, std::size_t bytes, hipStream_t stream,
              Arguments... arguments) {
    this->configure(grid, block, bytes, stream)(arguments...);
  }
  ByName by_name;
};

// The parameters are known, so that 0, NULL and braces convert as in any call.
template <typename ByName, typename... Parameters>
struct Launcher<ByName, void (*)(Parameters...)>
    : Configurable<Launcher<ByName, void (*)(Parameters...)>> {
  void operator()(Parameters... arguments) const {
    run<Parameters...>(this->settings, kernel, Argument<Parameters>{arguments}...);
  }
  void launch(dim3 grid, dim3 block, std::size_t bytes, hipStream_t stream,
              Parameters... arguments) {
    this->configure(grid, block, bytes, stream);
    run<Parameters...>(this->settings, kernel, Argument<Parameters>{arguments}...);
  }

  template <typename... Fewer,
            typename = std::enable_if_t<(sizeof...(Fewer) < sizeof...(Parameters))>>
  void operator()(Fewer... arguments) const {
    Launcher<ByName>{{this->settings}, by_name}(arguments...);
  }
  template <typename... Fewer,
            typename = std::enable_if_t<(sizeof...(Fewer) < sizeof...(Parameters))>>
  void launch(dim3 grid, dim3 block, std::size_t bytes, hipStream_t stream, Fewer... arguments) {
    this->configure(grid, block, bytes, stream)(arguments...);
  }

  ByName by_name;
  void (*kernel)(Parameters...);
};

struct Identity {
  template <typename... Parameters>
  auto operator()(void (*kernel)(Parameters...)) const -> decltype(kernel);
};

template <typename ByName, typename FindAddress>
auto launcher(ByName by_name, [[maybe_unused]] FindAddress find_address) {
  if constexpr (std::is_invocable_v<FindAddress, Identity>) {
    const auto kernel = find_address(Identity{});
    return Launcher<ByName, std::remove_const_t<decltype(kernel)>>{
        {{reinterpret_cast<const void*>(kernel)}}, by_name, kernel};
  } else {
    return Launcher<ByName>{{}, by_name};
  }
}

template <typename... Parameters, std::size_t... indices>
hipError_t run_with_addresses(const Launch& launch, void (*kernel)(Parameters...),
                              [[maybe_unused]] void** arguments, std::index_sequence<indices...>) {
  return run<Parameters...>(launch, kernel,
                            Argument<Parameters>{*static_cast<std::remove_reference_t<Parameters>*>(
                                arguments[indices])}...);
}

}  // namespace hip_cpu

// The kernel must come with its type: from a pointer to void, nothing here can tell its parameters.
template <typename... Parameters>
hipError_t hipLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                           std::size_t bytes = 0, hipStream_t stream = nullptr) {
  return hip_cpu::run_with_addresses({nullptr, grid, block, bytes, stream}, kernel, arguments,
                                     std::index_sequence_for<Parameters...>{});
}
