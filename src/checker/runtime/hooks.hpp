// The functions that g++'s -fsanitize=thread calls before each access, under the names that the
// rewriter gives them. Each side defines them with its own `watch`, and that name with _atomic.
#pragma once

#include <cstdint>

#include "../model/access.hpp"

#define CALLER checker::address_of(__builtin_return_address(0))

namespace checker {

inline constexpr Form reads_range{Action::load, Manner::plain, true};
inline constexpr Form writes_range{Action::store, Manner::plain, true};

inline hip_cpu::Atomic with_order(hip_cpu::AtomicKind kind, int order) {
  return {kind, hip_cpu::Scope::system, order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE,
          order >= __ATOMIC_RELEASE};
}

}  // namespace checker

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define ACCESS_HOOK(side, watch, name, bytes, action, manner)                     \
  void side##name##bytes(void* at) {                                              \
    watch(CALLER, at, bytes, {checker::Action::action, checker::Manner::manner}); \
  }
#define ACCESS_HOOKS(side, watch, bytes)                            \
  ACCESS_HOOK(side, watch, read, bytes, load, plain)                \
  ACCESS_HOOK(side, watch, write, bytes, store, plain)              \
  ACCESS_HOOK(side, watch, volatile_read, bytes, load, is_volatile) \
  ACCESS_HOOK(side, watch, volatile_write, bytes, store, is_volatile)

#define ATOMIC_HOOK(side, watch, bits, T, name, builtin, kind)                           \
  T side##atomic##bits##_##name(T* at, T value, int order) {                             \
    watch##_atomic(CALLER, at, sizeof(T), with_order(hip_cpu::AtomicKind::kind, order)); \
    return __atomic_##builtin(at, value, __ATOMIC_SEQ_CST);                              \
  }
#define COMPARE_HOOK(side, watch, bits, T, name)                                            \
  bool side##atomic##bits##_##name(T* at, T* expected, T value, int order) {                \
    watch##_atomic(CALLER, at, sizeof(T), with_order(hip_cpu::AtomicKind::compare, order)); \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,        \
                                       __ATOMIC_SEQ_CST);                                   \
  }
#define ATOMIC_HOOKS(side, watch, bits, T)                                               \
  T side##atomic##bits##_load(const T* at, int order) {                                  \
    watch##_atomic(CALLER, at, sizeof(T), with_order(hip_cpu::AtomicKind::load, order)); \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                        \
  }                                                                                      \
  ATOMIC_HOOK(side, watch, bits, T, store, exchange_n, store)                            \
  ATOMIC_HOOK(side, watch, bits, T, exchange, exchange_n, exchange)                      \
  ATOMIC_HOOK(side, watch, bits, T, fetch_add, fetch_add, update)                        \
  ATOMIC_HOOK(side, watch, bits, T, fetch_sub, fetch_sub, update)                        \
  ATOMIC_HOOK(side, watch, bits, T, fetch_and, fetch_and, update)                        \
  ATOMIC_HOOK(side, watch, bits, T, fetch_or, fetch_or, update)                          \
  ATOMIC_HOOK(side, watch, bits, T, fetch_xor, fetch_xor, update)                        \
  COMPARE_HOOK(side, watch, bits, T, compare_exchange_strong)                            \
  COMPARE_HOOK(side, watch, bits, T, compare_exchange_weak)

// clang-format off
#define HOOKS(side, watch)                                                                       \
  ACCESS_HOOKS(side, watch, 1) ACCESS_HOOKS(side, watch, 2) ACCESS_HOOKS(side, watch, 4)                       \
  ACCESS_HOOKS(side, watch, 8) ACCESS_HOOKS(side, watch, 16)                                            \
  ATOMIC_HOOKS(side, watch, 8, std::uint8_t) ATOMIC_HOOKS(side, watch, 16, std::uint16_t)               \
  ATOMIC_HOOKS(side, watch, 32, std::uint32_t) ATOMIC_HOOKS(side, watch, 64, std::uint64_t)             \
  void side##init() {}                                                                    \
  void side##atomic_signal_fence(int /*order*/) {}                                        \
  void side##vptr_update(void* at) { watch(CALLER, at, sizeof at, {checker::Action::store}); } \
  void side##read_range(void* at, std::size_t bytes) { watch(CALLER, at, bytes, reads_range); } \
  void side##write_range(void* at, std::size_t bytes) { watch(CALLER, at, bytes, writes_range); }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
