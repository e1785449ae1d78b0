// Loads and stores with a hint for the cache, which here are plain ones, and the casts that keep a
// value's bits.
#pragma once

#include <type_traits>

#include <hip/detail/math_fallback.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define HIP_CPU_LOAD(name)           \
  template <typename Value>          \
  Value name(const Value* address) { \
    return *address;                 \
  }
#define HIP_CPU_STORE(name)                                  \
  template <typename Value>                                  \
  void name(Value* address, std::remove_cv_t<Value> value) { \
    *address = value;                                        \
  }
#define HIP_CPU_SAME_BITS(name, From, To) \
  HIP_CPU_FALLBACK To name(From x) {      \
    return __builtin_bit_cast(To, x);     \
  }
// NOLINTEND(bugprone-macro-parentheses)

HIP_CPU_LOAD(__ldg)
HIP_CPU_LOAD(__ldca)
HIP_CPU_LOAD(__ldcg)
HIP_CPU_LOAD(__ldcs)
HIP_CPU_LOAD(__ldcv)
HIP_CPU_LOAD(__ldlu)
HIP_CPU_STORE(__stcg)
HIP_CPU_STORE(__stcs)
HIP_CPU_STORE(__stwb)
HIP_CPU_STORE(__stwt)

HIP_CPU_SAME_BITS(__float_as_int, float, int)
HIP_CPU_SAME_BITS(__float_as_uint, float, unsigned)
HIP_CPU_SAME_BITS(__int_as_float, int, float)
HIP_CPU_SAME_BITS(__uint_as_float, unsigned, float)
HIP_CPU_SAME_BITS(__double_as_longlong, double, long long)
HIP_CPU_SAME_BITS(__longlong_as_double, long long, double)

#undef HIP_CPU_SAME_BITS
#undef HIP_CPU_STORE
#undef HIP_CPU_LOAD

HIP_CPU_FALLBACK int __double2hiint(double x) {
  return static_cast<int>(__double_as_longlong(x) >> 32);
}

HIP_CPU_FALLBACK int __double2loint(double x) {
  return static_cast<int>(__double_as_longlong(x));
}

HIP_CPU_FALLBACK double __hiloint2double(int high, int low) {
  return __longlong_as_double(high * (1LL << 32) + static_cast<unsigned>(low));
}
