// Library functions that touch memory, which no compiler hook sees. The driver has the linker send
// the program's calls of each to its __wrap_ twin here.
#pragma once

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <unordered_map>

#include "allocations.hpp"
#include "compiler_hooks.hpp"
#include "ending.hpp"

namespace checker {

constexpr Form reads_range{Action::load, true};
constexpr Form writes_range{Action::store, true};

template <typename T>
T* stored(const void* instruction, T* result) {
  watch(instruction, result, sizeof(T), {Action::store});
  return result;
}

template <typename Allocate>
void* allocate_either(std::size_t bytes, const void* instruction, Allocate on_host) {
  if (mode == Mode::kernel) return allocate_in_kernel(bytes, instruction);
  return note_host_allocation(on_host(), bytes);
}

template <typename Release>
void release_either(void* start, const void* instruction, Release on_host) {
  if (!release_from_heap(start, instruction)) on_host();
}

}  // namespace checker

extern "C" {

void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
  using namespace checker;
  watch(CALLER, from, bytes, reads_range);
  const Access source = locate(Sites::root, address_of(from), bytes, reads_range);
  watch(CALLER, to, bytes, writes_range, is_usable(source) ? &source : nullptr);
  return std::memmove(to, from, bytes);
}
void* __wrap_memcpy(void* to, const void* from, std::size_t bytes)
    __attribute__((alias("__wrap_memmove")));

void* __wrap_memset(void* to, int value, std::size_t bytes) {
  checker::watch(CALLER, to, bytes, checker::writes_range);
  return std::memset(to, value, bytes);
}
int __wrap_memcmp(const void* a, const void* b, std::size_t bytes) {
  checker::watch(CALLER, a, bytes, checker::reads_range);
  checker::watch(CALLER, b, bytes, checker::reads_range);
  return std::memcmp(a, b, bytes);
}
char* __wrap_strcpy(char* to, const char* from) {
  checker::watch(CALLER, to, std::strlen(from) + 1, checker::writes_range);
  return static_cast<char*>(std::memcpy(to, from, std::strlen(from) + 1));
}
std::size_t __wrap_fread(void* to, std::size_t size, std::size_t count, FILE* file) {
  const std::size_t done = std::fread(to, size, count, file);
  checker::watch(CALLER, to, size * done, checker::writes_range);
  return done;
}
std::size_t __wrap_fwrite(const void* from, std::size_t size, std::size_t count, FILE* file) {
  checker::watch(CALLER, from, size * count, checker::reads_range);
  return std::fwrite(from, size, count, file);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define MATH_HOOKS(T, f)                                                          \
  void __wrap_sincos##f(T x, T* sine, T* cosine) {                                \
    sincos##f(x, checker::stored(CALLER, sine), checker::stored(CALLER, cosine)); \
  }                                                                               \
  T __wrap_frexp##f(T x, int* exponent) {                                         \
    return frexp##f(x, checker::stored(CALLER, exponent));                        \
  }                                                                               \
  T __wrap_modf##f(T x, T* whole) {                                               \
    return modf##f(x, checker::stored(CALLER, whole));                            \
  }                                                                               \
  T __wrap_remquo##f(T x, T y, int* quotient) {                                   \
    return remquo##f(x, y, checker::stored(CALLER, quotient));                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
MATH_HOOKS(float, f)
MATH_HOOKS(double, )

void* __wrap_malloc(std::size_t bytes) {
  return checker::allocate_either(bytes, CALLER, [=] { return std::malloc(bytes); });
}
void* __wrap_calloc(std::size_t count, std::size_t size) {
  return checker::note_host_allocation(std::calloc(count, size), count * size);
}
void* __wrap_realloc(void* start, std::size_t bytes) {
  checker::note_host_allocation(start, 0);
  return checker::note_host_allocation(std::realloc(start, bytes), bytes);
}
void __wrap_free(void* start) {
  checker::release_either(start, CALLER, [=] { std::free(start); });
}

// The forms of new and delete, by their mangled names.
void* __wrap__Znwm(std::size_t bytes) {
  return checker::allocate_either(bytes, CALLER, [=] { return operator new(bytes); });
}
void* __wrap__Znam(std::size_t bytes) {
  return checker::allocate_either(bytes, CALLER, [=] { return operator new[](bytes); });
}
void __wrap__ZdlPv(void* start) {
  checker::release_either(start, CALLER, [=] { operator delete(start); });
}
void __wrap__ZdaPv(void* start) {
  checker::release_either(start, CALLER, [=] { operator delete[](start); });
}
void __wrap__ZdlPvm(void* start) __attribute__((alias("__wrap__ZdlPv")));
void __wrap__ZdaPvm(void* start) __attribute__((alias("__wrap__ZdaPv")));

void __wrap___assert_fail(const char* claim, const char* file, unsigned line,
                          const char* function) {
  using namespace checker;
  if (mode != Mode::kernel) __assert_fail(claim, file, line, function);
  const Unwatched unwatched;
  report_crash(running.site_of(CALLER), std::string("fails assert(") + claim + ")");
}

void __wrap__exit(int status) {
  checker::end_run();
  std::_Exit(status);
}
void __wrap__Exit(int status) __attribute__((alias("__wrap__exit")));
void __wrap_quick_exit(int status) {
  checker::end_run();
  std::quick_exit(status);
}

}  // extern "C"
