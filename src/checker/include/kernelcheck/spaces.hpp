// CUDA's tests of where a pointer leads, and its conversions between kinds of address.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include <kernelcheck/instructions.hpp>

HIP_CPU_KERNEL_CODE_BEGIN

#define KERNELCHECK_SPACE(Name, space)                                                   \
  inline unsigned __is##Name(const void* pointer) {                                      \
    return kernelcheck::kernelcheck_space_of(pointer) == kernelcheck::StateSpace::space; \
  }
KERNELCHECK_SPACE(Global, global)
KERNELCHECK_SPACE(Shared, shared)
KERNELCHECK_SPACE(CtaShared, shared)
KERNELCHECK_SPACE(ClusterShared, shared)
KERNELCHECK_SPACE(Local, local)
KERNELCHECK_SPACE(Constant, constant)
#undef KERNELCHECK_SPACE

inline std::size_t __cvta_generic_to_shared(const void* pointer) {
  return kernelcheck::kernelcheck_shared_address(pointer);
}
inline void* __cvta_shared_to_generic(std::size_t address) {
  return kernelcheck::kernelcheck_shared_pointer(address);
}

#define KERNELCHECK_SAME_ADDRESS(space)                               \
  inline std::size_t __cvta_generic_to_##space(const void* pointer) { \
    return reinterpret_cast<std::size_t>(pointer);                    \
  }                                                                   \
  inline void* __cvta_##space##_to_generic(std::size_t address) {     \
    return reinterpret_cast<void*>(address);                          \
  }
KERNELCHECK_SAME_ADDRESS(global)
KERNELCHECK_SAME_ADDRESS(local)
KERNELCHECK_SAME_ADDRESS(constant)
#undef KERNELCHECK_SAME_ADDRESS

// A vector's atomic addition is for global memory only.
template <>
inline float2 hip_cpu::add(float2* address, float2 value, Scope scope) {
  kernelcheck::kernelcheck_require_space(address, kernelcheck::StateSpace::global);
  return {add(&address->x, value.x, scope), add(&address->y, value.y, scope)};
}

HIP_CPU_KERNEL_CODE_END
