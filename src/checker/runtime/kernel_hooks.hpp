// The hooks of watched code: the sanitizers', and those for library functions that touch memory.
#pragma once

#include <cmath>
#include <cstring>
#include <string>

#include "accesses.hpp"
#include "markers.hpp"

namespace checker {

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
struct TwoTypes {
  SourceLocation location;
  const TypeDescription *first, *second;
};

template <typename T>
T* stored(Address instruction, T* result) {
  watch(instruction, result, sizeof(T), {Action::store});
  return result;
}

[[noreturn, gnu::cold]] inline void crash_at(Address instruction, const char* what,
                                             const char* claim = nullptr) {
  if (mode != Mode::kernel) hip_cpu::Block::running->abandon(hipErrorLaunchFailure);
  mode = Mode::checker;
  report_crash(site_of(instruction),
               claim == nullptr ? what : what + ("(" + std::string(claim)) + ")");
}

extern "C" {

HOOKS(kernelcheck_, watch)

void kernelcheck_atomic_thread_fence(int order) {
  const hip_cpu::Atomic how = with_order({}, order);
  hip_cpu::observer::fence(how.scope, how.acquires, how.releases);
}

void kernelcheck_func_entry(void* caller) {
  if (mode != Mode::kernel) return;
  if (address_of(__builtin_frame_address(0)) < run().running.stack.start + stack_kept_for_reports) {
    crash_at(address_of(caller), "overflows its stack, by recursion or with a huge local array");
  }
  const InMode busy;
  const Site site = site_of(address_of(caller));
  run().running.thread->frames.emplace_back().site = site;
}

void kernelcheck_func_exit() {
  if (mode != Mode::kernel) return;
  Thread& thread = *run().running.thread;
  if (thread.frames.back().loop != 0) kernelcheck::loop_left(0, 0);
  thread.frames.pop_back();
  if (!thread.has_locals && !run().context.garbage.travels) return;
  const InMode busy;
  tell_all([](auto& analysis) { analysis.function_returns(); });
}

[[gnu::cold]] void kernelcheck_type_mismatch_v1(const TypeMismatch* mismatch, Address address) {
  if (mode != Mode::kernel) return;
  report_misaligned(CALLER, address, std::size_t{1} << mismatch->log2_alignment);
}

[[gnu::cold]] void kernelcheck_out_of_bounds(const TwoTypes* array_and_index, std::uint64_t index) {
  if (mode != Mode::kernel) return;
  const InMode busy;
  const std::string type = &array_and_index->first->name[0];
  // A struct may end in an array of one element that stands for any number.
  if (type.find("[1]") == type.find('[') || type.find("[*]") == type.find('[')) return;
  const int spare_bits = std::max(64 - (1 << (array_and_index->second->traits >> 1)), 0);
  const auto value = static_cast<long long>(index << spare_bits) >> spare_bits;
  tick();
  the<Indices>().beyond_array(site_of(CALLER), value, type);
}

[[gnu::cold]] void kernelcheck_float_cast_overflow(const TwoTypes* from_and_to) {
  if (mode != Mode::kernel) return;
  const InMode busy;
  the<Conversions>().out_of_range(site_of(CALLER), &from_and_to->first->name[0],
                                  &from_and_to->second->name[0]);
}

void kernelcheck_divrem_overflow() {
  crash_at(CALLER, "divides by zero");
}
void kernelcheck_missing_return() {
  crash_at(CALLER, "leaves this function without returning a value");
}
void kernelcheck_assert_fail(const char* claim) {
  crash_at(CALLER, "fails assert", claim);
}

void* kernelcheck_memmove(void* to, const void* from, std::size_t bytes) {
  watch_copy(CALLER, to, from, bytes);
  return std::memmove(to, from, bytes);
}
void* kernelcheck_memset(void* to, int value, std::size_t bytes) {
  watch(CALLER, to, bytes, writes_range);
  return std::memset(to, value, bytes);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define MATH_HOOKS(T, f)                                        \
  void kernelcheck_sincos##f(T x, T* sine, T* cosine) {         \
    sincos##f(x, stored(CALLER, sine), stored(CALLER, cosine)); \
  }                                                             \
  T kernelcheck_frexp##f(T x, int* exponent) {                  \
    return frexp##f(x, stored(CALLER, exponent));               \
  }                                                             \
  T kernelcheck_modf##f(T x, T* whole) {                        \
    return modf##f(x, stored(CALLER, whole));                   \
  }                                                             \
  T kernelcheck_remquo##f(T x, T y, int* quotient) {            \
    return remquo##f(x, y, stored(CALLER, quotient));           \
  }
// NOLINTEND(bugprone-macro-parentheses)
MATH_HOOKS(float, f)
MATH_HOOKS(double, )

void* kernelcheck_malloc(std::size_t bytes) {
  return allocate_in_kernel(bytes, CALLER);
}
void kernelcheck_free(void* start) {
  release_in_kernel(start, CALLER);
}

}  // extern "C"

}  // namespace checker

void* operator new(std::size_t bytes, kernelcheck::Placement place) {
  checker::watch(CALLER, place.start, bytes, checker::writes_range);
  return place.start;
}
void* operator new[](std::size_t bytes, kernelcheck::Placement place) {
  checker::watch(CALLER, place.start, bytes, checker::writes_range);
  return place.start;
}
