// Everything that the checked program calls: the runtime's hooks, and the functions that g++'s
// -fsanitize=thread,alignment inserts before each access.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include <hip/detail/hooks.hpp>

#include "checker.hpp"

using checker::Address, checker::address_of;

namespace {

std::mutex one_launch_at_a_time;
thread_local bool in_kernel = false;
thread_local Address stack = 0;
thread_local std::size_t stack_bytes = 0;

// Never destroyed: the program's own static objects may still call hipFree at exit.
checker::Checker& the_checker() {
  static auto* const instance = new checker::Checker;
  return *instance;
}

// Host code is instrumented too, and so is any operator new that the program defines.
template <typename Action>
void if_in_kernel(Action action) {
  if (!in_kernel) return;
  in_kernel = false;
  action(the_checker());
  in_kernel = true;
}

void watch(const void* instruction, const void* pointer, std::size_t bytes, bool is_store,
           bool is_range) {
  const Address address = address_of(pointer);
  if (address - stack < stack_bytes || bytes == 0) return;
  if_in_kernel([&](auto& c) { c.access(instruction, address, bytes, is_store, is_range); });
}

__attribute__((destructor)) void program_ends() {
  if (the_checker().summarise()) return;
  std::fflush(nullptr);
  std::_Exit(1);
}

}  // namespace

namespace hip_cpu::hooks {

void allocated(const void* start, std::size_t bytes) {
  const std::lock_guard lock(one_launch_at_a_time);
  the_checker().memory.allocated(address_of(start), bytes);
}

void freed(const void* start) {
  const std::lock_guard lock(one_launch_at_a_time);
  the_checker().memory.freed(address_of(start));
}

void launch_refused(const char* file, int line, const char* reason) {
  const std::lock_guard lock(one_launch_at_a_time);
  the_checker().launch_refused(checker::line_in(file, line), reason);
}

void launch_begins(const char* file, int line, std::size_t dynamic_bytes,
                   std::size_t shared_limit) {
  one_launch_at_a_time.lock();
  the_checker().launch_begins(checker::line_in(file, line), dynamic_bytes, shared_limit);
}

bool launch_ends() {
  const std::lock_guard lock(one_launch_at_a_time, std::adopt_lock);
  return the_checker().launch_ends();
}

void thread_is_next(unsigned thread, const void* its_stack, std::size_t bytes) {
  stack = address_of(its_stack);
  stack_bytes = bytes;
  the_checker().thread_is_next(thread);
}

void thread_runs() {
  in_kernel = true;
}

void thread_waits() {
  in_kernel = false;
  the_checker().thread_pauses(true);
}

void thread_returns() {
  in_kernel = false;
  the_checker().thread_pauses(false);
}

void block_begins(void (*leave_thread)()) {
  the_checker().block_begins(leave_thread);
}
void phase_ends() {
  the_checker().phase_ends();
}
bool launch_stopped() {
  return the_checker().launch_stopped();
}

}  // namespace hip_cpu::hooks

#define CALLER __builtin_return_address(0)

#define ACCESS_HOOKS(bytes)                 \
  void __tsan_read##bytes(void* at) {       \
    watch(CALLER, at, bytes, false, false); \
  }                                         \
  void __tsan_write##bytes(void* at) {      \
    watch(CALLER, at, bytes, true, false);  \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
// Atomics go on working in host code, which needs them for shared_ptr and the like.
#define ATOMIC_HOOK(bits, result, name, parameters, ...)               \
  result __tsan_atomic##bits##_##name parameters {                     \
    if_in_kernel([at = CALLER](auto& c) { c.refuse(at, "atomics"); }); \
    return __atomic_##__VA_ARGS__;                                     \
  }
#define ATOMIC_UPDATE(bits, T, name) \
  ATOMIC_HOOK(bits, T, name, (T * at, T value), name(at, value, order))
#define ATOMIC_COMPARE(bits, T, name)                            \
  ATOMIC_HOOK(bits, bool, name, (T * at, T * expected, T value), \
              compare_exchange_n(at, expected, value, false, order, order))
#define ATOMIC_HOOKS(bits, T)                                                     \
  ATOMIC_HOOK(bits, T, load, (const T* at), load_n(at, order))                    \
  ATOMIC_HOOK(bits, void, store, (T * at, T value), store_n(at, value, order))    \
  ATOMIC_HOOK(bits, T, exchange, (T * at, T value), exchange_n(at, value, order)) \
  ATOMIC_UPDATE(bits, T, fetch_add)                                               \
  ATOMIC_UPDATE(bits, T, fetch_sub)                                               \
  ATOMIC_UPDATE(bits, T, fetch_and)                                               \
  ATOMIC_UPDATE(bits, T, fetch_or)                                                \
  ATOMIC_UPDATE(bits, T, fetch_xor)                                               \
  ATOMIC_COMPARE(bits, T, compare_exchange_strong) ATOMIC_COMPARE(bits, T, compare_exchange_weak)

// NOLINTEND(bugprone-macro-parentheses)

constexpr int order = __ATOMIC_SEQ_CST;

struct TypeMismatch {  // UBSan's layout.
  const char* file;
  std::uint32_t line, column;
  const void* type;
  unsigned char log2_alignment;
};

extern "C" {

// clang-format off
ACCESS_HOOKS(1) ACCESS_HOOKS(2) ACCESS_HOOKS(4) ACCESS_HOOKS(8) ACCESS_HOOKS(16)
ATOMIC_HOOKS(8, std::uint8_t) ATOMIC_HOOKS(16, std::uint16_t)
ATOMIC_HOOKS(32, std::uint32_t) ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_init() {}
// clang-format on
void __tsan_vptr_update() {}
void __tsan_atomic_thread_fence() {
  __atomic_thread_fence(order);
}
void __tsan_read_range(void* at, std::size_t bytes) {
  watch(CALLER, at, bytes, false, true);
}
void __tsan_write_range(void* at, std::size_t bytes) {
  watch(CALLER, at, bytes, true, true);
}
void __tsan_func_entry(void* caller) {
  if_in_kernel([caller](auto& c) { c.function_entered(caller); });
}
void __tsan_func_exit() {
  if_in_kernel([](auto& c) { c.function_left(); });
}

void __ubsan_handle_type_mismatch_v1(const TypeMismatch* mismatch, Address address) {
  if_in_kernel([&, at = CALLER](auto& c) {
    c.misaligned(at, address, std::size_t{1} << mismatch->log2_alignment);
  });
}

void* checker_memmove(void* to, const void* from, std::size_t bytes) {
  watch(CALLER, from, bytes, false, true);
  watch(CALLER, to, bytes, true, true);
  return std::memmove(to, from, bytes);
}

void* checker_memcpy(void* to, const void* from, std::size_t bytes)
    __attribute__((alias("checker_memmove")));

void* checker_memset(void* to, int value, std::size_t bytes) {
  watch(CALLER, to, bytes, true, true);
  return std::memset(to, value, bytes);
}

}  // extern "C"
