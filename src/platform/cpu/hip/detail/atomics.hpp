// Atomics and fences. They are templates, so that a program's own overloads win.
#pragma once

#include <cstdint>
#include <type_traits>

#include <hip/detail/language.hpp>
#include <hip/detail/vendors.hpp>

namespace hip_cpu {

// Says that a thread found nothing new at an address. One that keeps doing so lets others run.
HIP_CPU_CORE void polled(const volatile void* address);

// The value's type is never deduced, so that atomicAdd(&some_float, 1) works.
template <typename T>
using Value = std::remove_cv_t<T>;

template <typename T, typename... Types>
inline constexpr bool is_among = (std::is_same_v<T, Types> || ...);

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) <= 2,
                                  std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

// An observer is told of the whole update, and not of these steps.
#ifdef __CUDA__
#define HIP_CPU_UNOBSERVED __attribute__((disable_sanitizer_instrumentation))
#else
#define HIP_CPU_UNOBSERVED
#endif
template <typename Bits>
HIP_CPU_UNOBSERVED Bits compare_and_swap(volatile Bits* at, Bits old, Bits next) {
  __atomic_compare_exchange_n(at, &old, next, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return old;
}
template <typename Bits>
HIP_CPU_UNOBSERVED Bits peek(const volatile Bits* at) {
  return __atomic_load_n(at, __ATOMIC_RELAXED);
}

template <typename T, typename Change>
Value<T> update(T* address, Change change, [[maybe_unused]] Atomic how) {
  using Bits = BitsOf<T>;
  static_assert(sizeof(Bits) == sizeof(T), "an atomic works on 1, 2, 4 or 8 bytes");
  auto* const at = reinterpret_cast<volatile Bits*>(address);
  if constexpr (observed) observer::atomic(const_cast<Bits*>(at), sizeof(T), how);
  for (;;) {  // Kernels that two host threads launch do run side by side.
    const Bits old = peek(at);
    const Value<T> changed = change(__builtin_bit_cast(Value<T>, old));
    const auto next = __builtin_bit_cast(Bits, changed);
    if (compare_and_swap(at, old, next) != old) continue;
    if constexpr (observed) {
      if (next != old) observer::atomic_changed_memory();
    }
    polled(next == old ? at : nullptr);
    return __builtin_bit_cast(Value<T>, old);
  }
}

// A GPU's integers wrap round.
template <typename T>
auto wrapping(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return value;
  }
}

// A vector is added element by element, each atomically.
template <typename T>
Value<T> add(T* address, Value<T> value, Scope scope) {
  if constexpr (std::is_same_v<T, float2>) {
    return {add(&address->x, value.x, scope), add(&address->y, value.y, scope)};
  } else if constexpr (std::is_same_v<T, float4>) {
    auto* const halves = reinterpret_cast<float2*>(address);
    const float2 low = add(halves, {value.x, value.y}, scope);
    const float2 high = add(halves + 1, {value.z, value.w}, scope);
    return {low.x, low.y, high.x, high.y};
  } else {
    const auto sum = [value](Value<T> old) { return static_cast<Value<T>>(wrapping(old) + value); };
    return update(address, sum, {AtomicKind::update, scope});
  }
}

inline void fence([[maybe_unused]] Scope scope, [[maybe_unused]] bool acquires = true,
                  [[maybe_unused]] bool releases = true) {
  if constexpr (observed) {
    observer::fence(scope, acquires, releases);
  } else {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  }
}

}  // namespace hip_cpu

#define HIP_CPU_NVCC_TAKES(name, ...) \
  HIP_CPU_NVCC_REFUSES((!hip_cpu::is_among<V, __VA_ARGS__>), name " on this type")
#define HIP_CPU_INTEGERS int, unsigned, long long, unsigned long long

#define HIP_CPU_ATOMIC(name, scope, kind, next, ...)                                              \
  template <typename T, typename V = hip_cpu::Value<T>>                                           \
  V name(T* address, hip_cpu::Value<T> value) HIP_CPU_NVCC_TAKES(#name, __VA_ARGS__) {            \
    return hip_cpu::update(address, [&]([[maybe_unused]] V old) { return static_cast<V>(next); }, \
                           {hip_cpu::AtomicKind::kind, hip_cpu::Scope::scope});                   \
  }

#define HIP_CPU_ATOMICS(suffix, scope)                                                             \
  HIP_CPU_ATOMIC(atomicSub##suffix, scope, update, hip_cpu::wrapping(old) - value, int, unsigned)  \
  HIP_CPU_ATOMIC(atomicExch##suffix, scope, exchange, value, int, unsigned, unsigned long long,    \
                 float)                                                                            \
  HIP_CPU_ATOMIC(atomicMin##suffix, scope, update, value < old ? value : old, HIP_CPU_INTEGERS)    \
  HIP_CPU_ATOMIC(atomicMax##suffix, scope, update, old < value ? value : old, HIP_CPU_INTEGERS)    \
  HIP_CPU_ATOMIC(atomicAnd##suffix, scope, update, (old & value), HIP_CPU_INTEGERS)                \
  HIP_CPU_ATOMIC(atomicOr##suffix, scope, update, old | value, HIP_CPU_INTEGERS)                   \
  HIP_CPU_ATOMIC(atomicXor##suffix, scope, update, old ^ value, HIP_CPU_INTEGERS)                  \
  HIP_CPU_ATOMIC(atomicInc##suffix, scope, update, old >= value ? 0 : old + 1, unsigned)           \
  HIP_CPU_ATOMIC(atomicDec##suffix, scope, update, old == 0 || old > value ? value : old - 1,      \
                 unsigned)                                                                         \
  template <typename T, typename V = hip_cpu::Value<T>>                                            \
  V atomicAdd##suffix(T* address, hip_cpu::Value<T> value)                                         \
      HIP_CPU_NVCC_TAKES("atomicAdd", std::conditional_t<std::is_integral_v<V>, int, V>, unsigned, \
                         unsigned long long) {                                                     \
    return hip_cpu::add(address, value, hip_cpu::Scope::scope);                                    \
  }                                                                                                \
  template <typename T, typename V = hip_cpu::Value<T>>                                            \
  V atomicCAS##suffix(T* address, hip_cpu::Value<T> expected, hip_cpu::Value<T> value)             \
      HIP_CPU_NVCC_TAKES("atomicCAS", int, unsigned, unsigned long long, unsigned short) {         \
    return hip_cpu::update(address, [&](V old) { return old == expected ? value : old; },          \
                           {hip_cpu::AtomicKind::compare, hip_cpu::Scope::scope});                 \
  }

HIP_CPU_ATOMICS(, device)
HIP_CPU_ATOMICS(_block, block)
HIP_CPU_ATOMICS(_system, system)
HIP_CPU_ATOMIC(unsafeAtomicAdd, device, update, old + value, V)
HIP_CPU_ATOMIC(safeAtomicAdd, device, update, old + value, V)
#undef HIP_CPU_ATOMICS
#undef HIP_CPU_ATOMIC
#undef HIP_CPU_INTEGERS
#undef HIP_CPU_NVCC_TAKES

inline void __threadfence_block() {
  hip_cpu::fence(hip_cpu::Scope::block);
}
inline void __threadfence() {
  hip_cpu::fence(hip_cpu::Scope::device);
}
inline void __threadfence_system() {
  hip_cpu::fence(hip_cpu::Scope::system);
}
