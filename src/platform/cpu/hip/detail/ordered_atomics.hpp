// Atomics that name their order and scope: HIP's __hip_atomic_*, on which CUDA's classes build too.
#pragma once

#include <hip/detail/atomics.hpp>

#ifndef __HIP_MEMORY_SCOPE_SYSTEM
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
#endif

// An order is one of the compiler's __ATOMIC_* numbers, and a scope one of those above.
namespace hip_cpu::ordered {

inline bool acquires(int order) {
  return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}
inline bool releases(int order) {
  return order == __ATOMIC_RELEASE || order == __ATOMIC_ACQ_REL || order == __ATOMIC_SEQ_CST;
}

inline Scope scope_numbered(int scope) {
  if (scope == __HIP_MEMORY_SCOPE_WAVEFRONT) cannot_model("atomics whose scope is a wavefront");
  if (scope == __HIP_MEMORY_SCOPE_SINGLETHREAD) return Scope::thread;
  if (scope == __HIP_MEMORY_SCOPE_WORKGROUP) return Scope::block;
  return scope == __HIP_MEMORY_SCOPE_AGENT ? Scope::device : Scope::system;
}

inline Atomic how(AtomicKind kind, int order, int scope) {
  return {kind, scope_numbered(scope), kind != AtomicKind::store && acquires(order),
          kind != AtomicKind::load && releases(order)};
}

template <typename T>
Value<T> load(T* address, int order, int scope) {
  return update(
      const_cast<Value<T>*>(address), [](Value<T> old) { return old; },
      how(AtomicKind::load, order, scope));
}

template <typename T>
void store(T* address, Value<T> value, int order, int scope) {
  update(
      address, [&](Value<T>) { return value; }, how(AtomicKind::store, order, scope));
}

// One that fails is only a load, with an order of its own.
template <typename T>
bool compare_exchange(T* address, Value<T>* expected, Value<T> value, int order, int failure_order,
                      int scope) {
  const auto wanted = __builtin_bit_cast(BitsOf<T>, *expected);
  const auto matches = [&](Value<T> seen) { return __builtin_bit_cast(BitsOf<T>, seen) == wanted; };
  Value<T> seen = load(address, failure_order, scope);
  if (matches(seen)) {
    seen = update(
        address, [&](Value<T> old) { return matches(old) ? value : old; },
        how(AtomicKind::compare, order, scope));
  }
  if (!matches(seen)) *expected = seen;
  return matches(seen);
}

#define HIP_CPU_ORDERED(name, kind, next)                                                          \
  template <typename T, typename Operand, typename V = Value<T>>                                   \
  V name(T* address, Operand operand, int order, int scope) {                                      \
    const auto value = static_cast<std::conditional_t<std::is_pointer_v<V>, Operand, V>>(operand); \
    return update(                                                                                 \
        address, [&]([[maybe_unused]] V old) { return static_cast<V>(next); },                     \
        how(AtomicKind::kind, order, scope));                                                      \
  }
HIP_CPU_ORDERED(exchange, exchange, value)
HIP_CPU_ORDERED(fetch_add, update, wrapping(old) + value)
HIP_CPU_ORDERED(fetch_sub, update, wrapping(old) - value)
HIP_CPU_ORDERED(fetch_and, update, (old & value))
HIP_CPU_ORDERED(fetch_or, update, old | value)
HIP_CPU_ORDERED(fetch_xor, update, old ^ value)
HIP_CPU_ORDERED(fetch_min, update, value < old ? value : old)
HIP_CPU_ORDERED(fetch_max, update, old < value ? value : old)
#undef HIP_CPU_ORDERED

}  // namespace hip_cpu::ordered

// Macros, because Clang has builtins of these names.
#define __hip_atomic_load ::hip_cpu::ordered::load
#define __hip_atomic_store ::hip_cpu::ordered::store
#define __hip_atomic_exchange ::hip_cpu::ordered::exchange
#define __hip_atomic_compare_exchange_strong ::hip_cpu::ordered::compare_exchange
#define __hip_atomic_compare_exchange_weak ::hip_cpu::ordered::compare_exchange
#define __hip_atomic_fetch_add ::hip_cpu::ordered::fetch_add
#define __hip_atomic_fetch_sub ::hip_cpu::ordered::fetch_sub
#define __hip_atomic_fetch_and ::hip_cpu::ordered::fetch_and
#define __hip_atomic_fetch_or ::hip_cpu::ordered::fetch_or
#define __hip_atomic_fetch_xor ::hip_cpu::ordered::fetch_xor
#define __hip_atomic_fetch_min ::hip_cpu::ordered::fetch_min
#define __hip_atomic_fetch_max ::hip_cpu::ordered::fetch_max
