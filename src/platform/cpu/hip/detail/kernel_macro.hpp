#pragma once

// A kernel's name may be a template or an overload set, which only a lambda can carry. The first
// lambda calls it by name; the second gives its address, where the name alone settles that.
#define HIP_CPU_KERNEL(...)                                                                \
  ::hip_cpu::launcher(                                                                     \
      __FILE__, __LINE__, [&](auto... hip_arguments) { (__VA_ARGS__)(hip_arguments...); }, \
      [&](auto hip_identity) -> decltype(hip_identity(__VA_ARGS__)) { return __VA_ARGS__; })
