// The functions that g++'s -fsanitize options call: before each access, and on some faults.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "../analyses/alignment.hpp"
#include "../analyses/crashes.hpp"
#include "accesses.hpp"

#define CALLER __builtin_return_address(0)

namespace checker {

inline void enter(const void* return_address, bool waits = false) {
  const Unwatched unwatched;
  const Site site = running.site_of(return_address);
  running.thread->frames.emplace_back(site, waits);
}

// The compiler's own atomics, as in std::atomic. Any that writes, unless relaxed, brings a fence.
inline void compiler_atomic(const void* instruction, const volatile void* at, std::size_t bytes,
                            int order, bool writes, hip_cpu::AtomicKind kind = {}) {
  if (mode == Mode::kernel && writes && order >= __ATOMIC_RELEASE) {
    hip_cpu::observer::fence(hip_cpu::Scope::device);
  }
  if (mode == Mode::kernel && !writes) hip_cpu::polled(at);
  watch(instruction, at, bytes, {Action::atomic, false, false, kind});
}

// UBSan's layouts.
struct SourceLocation {
  const char* file;
  std::uint32_t line, column;
};
struct TypeDescription {
  std::uint16_t kind, traits;  // Of an integer: twice the log of its bits, plus 1 if it is signed.
  char name[1];
};
struct TypeMismatch {
  SourceLocation location;
  const TypeDescription* type;
  unsigned char log2_alignment;
};
struct OutOfBounds {
  SourceLocation location;
  const TypeDescription *array, *index;
};

}  // namespace checker

#define ACCESS_HOOK(name, bytes, ...)                 \
  void __tsan_##name##bytes(void* at) {               \
    checker::watch(CALLER, at, bytes, {__VA_ARGS__}); \
  }
#define ACCESS_HOOKS(bytes)                                             \
  ACCESS_HOOK(read, bytes, checker::Action::load)                       \
  ACCESS_HOOK(write, bytes, checker::Action::store)                     \
  ACCESS_HOOK(volatile_read, bytes, checker::Action::load, false, true) \
  ACCESS_HOOK(volatile_write, bytes, checker::Action::store, false, true)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define ATOMIC_UPDATE(bits, T, name, builtin, kind)                                          \
  T __tsan_atomic##bits##_##name(T* at, T value, int order) {                                \
    checker::compiler_atomic(CALLER, at, sizeof(T), order, true, hip_cpu::AtomicKind::kind); \
    return __atomic_##builtin(at, value, __ATOMIC_SEQ_CST);                                  \
  }
#define ATOMIC_COMPARE(bits, T, name)                                                           \
  bool __tsan_atomic##bits##_##name(T* at, T* expected, T value, int order) {                   \
    checker::compiler_atomic(CALLER, at, sizeof(T), order, true, hip_cpu::AtomicKind::compare); \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,            \
                                       __ATOMIC_SEQ_CST);                                       \
  }
#define ATOMIC_HOOKS(bits, T)                                      \
  T __tsan_atomic##bits##_load(const T* at, int order) {           \
    checker::compiler_atomic(CALLER, at, sizeof(T), order, false); \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                  \
  }                                                                \
  ATOMIC_UPDATE(bits, T, store, exchange_n, exchange)              \
  ATOMIC_UPDATE(bits, T, exchange, exchange_n, exchange)           \
  ATOMIC_UPDATE(bits, T, fetch_add, fetch_add, update)             \
  ATOMIC_UPDATE(bits, T, fetch_sub, fetch_sub, update)             \
  ATOMIC_UPDATE(bits, T, fetch_and, fetch_and, update)             \
  ATOMIC_UPDATE(bits, T, fetch_or, fetch_or, update)               \
  ATOMIC_UPDATE(bits, T, fetch_xor, fetch_xor, update)             \
  ATOMIC_COMPARE(bits, T, compare_exchange_strong)                 \
  ATOMIC_COMPARE(bits, T, compare_exchange_weak)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

// clang-format off
ACCESS_HOOKS(1) ACCESS_HOOKS(2) ACCESS_HOOKS(4) ACCESS_HOOKS(8) ACCESS_HOOKS(16)
ATOMIC_HOOKS(8, std::uint8_t) ATOMIC_HOOKS(16, std::uint16_t)
ATOMIC_HOOKS(32, std::uint32_t) ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_init() {}
// clang-format on
void __tsan_atomic_signal_fence(int /*order*/) {}
void __tsan_atomic_thread_fence(int /*order*/) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  hip_cpu::observer::fence(hip_cpu::Scope::device);
}
void __tsan_vptr_update(void* at) {
  checker::watch(CALLER, at, sizeof(void*), {checker::Action::store});
}
void __tsan_read_range(void* at, std::size_t bytes) {
  checker::watch(CALLER, at, bytes, {checker::Action::load, true});
}
void __tsan_write_range(void* at, std::size_t bytes) {
  checker::watch(CALLER, at, bytes, {checker::Action::store, true});
}

void __tsan_func_entry(void* caller) {
  using namespace checker;
  if (mode != Mode::kernel) return;
  enter(caller);
  if (address_of(__builtin_frame_address(0)) < running.stack.start + stack_kept_for_reports) {
    const Unwatched unwatched;
    report_crash(running.thread->site(), stack_overflow);
  }
}
void __tsan_func_exit() {
  if (checker::mode == checker::Mode::kernel) checker::running.thread->frames.pop_back();
}

void __ubsan_handle_type_mismatch_v1(const checker::TypeMismatch* mismatch,
                                     checker::Address address) {
  using namespace checker;
  if (mode != Mode::kernel) return;
  const Unwatched unwatched;
  report_misaligned(locate(running.site_of(CALLER), address, 0, {Action::load}),
                    std::size_t{1} << mismatch->log2_alignment);
}

void __ubsan_handle_out_of_bounds(const checker::OutOfBounds* fault, std::uint64_t index) {
  using namespace checker;
  if (mode != Mode::kernel) return;
  const Unwatched unwatched;
  const std::string type = &fault->array->name[0];
  // A struct may end in an array of one element that stands for any number.
  if (type.find("[1]") == type.find('[') || type.find("[*]") == type.find('[')) return;
  const int spare_bits = std::max(64 - (1 << (fault->index->traits >> 1)), 0);
  const auto value = static_cast<long long>(index << spare_bits) >> spare_bits;
  the<Indices>().beyond_array(running.site_of(CALLER), value, type);
}

void __ubsan_handle_divrem_overflow() {
  using namespace checker;
  if (mode != Mode::kernel) return;
  const Unwatched unwatched;
  report_crash(running.site_of(CALLER), "divides by zero");
}

}  // extern "C"
