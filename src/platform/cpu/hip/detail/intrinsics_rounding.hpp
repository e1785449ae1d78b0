// Arithmetic and conversions that name their rounding: _rn to the nearest (ties to even), _rz
// towards zero, _ru up and _rd down.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels use the global overloads.

#include <cfenv>
#include <limits>
#include <type_traits>

#include <hip/detail/math_fallback.hpp>

namespace hip_cpu {

enum class Rounding { rn = FE_TONEAREST, rz = FE_TOWARDZERO, ru = FE_UPWARD, rd = FE_DOWNWARD };

template <typename Real>
Real round_to_whole(Rounding rounding, Real x) {
  if (rounding == Rounding::rz) return trunc(x);
  if (rounding == Rounding::ru) return ceil(x);
  if (rounding == Rounding::rd) return floor(x);
  return rint(x);
}

// Saturates. NaN gives what an H100 gives: 0, or the top bit alone if either type has 64 bits.
template <typename Integer, typename Real>
Integer round_to_integer(Rounding rounding, Real x) {
  constexpr auto top_bit = static_cast<Integer>(1ULL << (8 * sizeof(Integer) - 1));
  constexpr Integer lowest = std::is_signed_v<Integer> ? top_bit : 0;
  constexpr auto highest = static_cast<Integer>(~lowest);
  if (isnan(x)) return sizeof(Integer) == 8 || sizeof(Real) == 8 ? top_bit : 0;
  const Real whole = round_to_whole(rounding, x);
  if (whole <= static_cast<Real>(lowest)) return lowest;
  return whole >= static_cast<Real>(highest) ? highest : static_cast<Integer>(whole);
}

// Keeps so many binary digits of an integer, after which the result is exact.
template <typename Real, int digits = std::numeric_limits<Real>::digits, typename Integer>
Real round_to_real(Rounding rounding, Integer x) {
  const bool negative = x < Integer{};
  const auto bits = static_cast<unsigned long long>(x), size = negative ? 0 - bits : bits;
  const int spare = 64 - __builtin_clzll(size | 1) - digits;
  if (spare <= 0) return static_cast<Real>(x);
  const unsigned long long kept = size >> spare, rest = size - (kept << spare);
  const bool outwards = rounding == Rounding::rn
                            ? rest + (kept & 1) > 1ULL << (spare - 1)
                            : rest != 0 && rounding == (negative ? Rounding::rd : Rounding::ru);
  const Real rounded = scalbn(static_cast<Real>(kept + (outwards ? 1 : 0)), spare);
  return negative ? -rounded : rounded;
}

enum class Operation { add, sub, mul, div, rcp, sqrt, fma, convert };

// The processor does the rounding. Volatile keeps the compiler from folding the operation, fusing
// it with another, or moving it past a change of mode.
template <Operation operation, typename Result, typename Real>
Result round_result(Rounding rounding, Real first, Real second = 0, Real third = 0) {
  const volatile Real x = first, y = second, z = third;
  volatile Result result = 0;
  const int before = std::fegetround();
  std::fesetround(static_cast<int>(rounding));
  if constexpr (operation == Operation::add) result = x + y;
  if constexpr (operation == Operation::sub) result = x - y;
  if constexpr (operation == Operation::mul) result = x * y;
  if constexpr (operation == Operation::div) result = x / y;
  if constexpr (operation == Operation::rcp) result = 1 / x;
  if constexpr (operation == Operation::sqrt) result = sqrt(x);
  if constexpr (operation == Operation::fma) result = fma(x, y, z);
  if constexpr (operation == Operation::convert) result = static_cast<Result>(x);
  std::fesetround(before);
  return result;
}

}  // namespace hip_cpu

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and parameter lists.

// Defines name_rn, name_rz, name_ru and name_rd, each as `function(its rounding, arguments...)`.
#define HIP_CPU_EACH_ROUNDING(Result, name, parameters, function, ...) \
  HIP_CPU_FALLBACK Result name##_rn parameters {                       \
    return function(hip_cpu::Rounding::rn, __VA_ARGS__);               \
  }                                                                    \
  HIP_CPU_FALLBACK Result name##_rz parameters {                       \
    return function(hip_cpu::Rounding::rz, __VA_ARGS__);               \
  }                                                                    \
  HIP_CPU_FALLBACK Result name##_ru parameters {                       \
    return function(hip_cpu::Rounding::ru, __VA_ARGS__);               \
  }                                                                    \
  HIP_CPU_FALLBACK Result name##_rd parameters {                       \
    return function(hip_cpu::Rounding::rd, __VA_ARGS__);               \
  }

#define HIP_CPU_ROUNDED(Result, name, parameters, operation, ...)                       \
  HIP_CPU_EACH_ROUNDING(Result, name, parameters,                                       \
                        (hip_cpu::round_result<hip_cpu::Operation::operation, Result>), \
                        __VA_ARGS__)

#define HIP_CPU_ARITHMETIC(Real, prefix, fused)                   \
  HIP_CPU_ROUNDED(Real, prefix##add, (Real x, Real y), add, x, y) \
  HIP_CPU_ROUNDED(Real, prefix##sub, (Real x, Real y), sub, x, y) \
  HIP_CPU_ROUNDED(Real, prefix##mul, (Real x, Real y), mul, x, y) \
  HIP_CPU_ROUNDED(Real, prefix##div, (Real x, Real y), div, x, y) \
  HIP_CPU_ROUNDED(Real, prefix##rcp, (Real x), rcp, x)            \
  HIP_CPU_ROUNDED(Real, prefix##sqrt, (Real x), sqrt, x)          \
  HIP_CPU_ROUNDED(Real, fused, (Real x, Real y, Real z), fma, x, y, z)

#define HIP_CPU_TO_REAL(name, From, Real) \
  HIP_CPU_EACH_ROUNDING(Real, __##name##2##Real, (From x), hip_cpu::round_to_real<Real>, x)

#define HIP_CPU_TO_INTEGER(name, Integer)                                                          \
  HIP_CPU_EACH_ROUNDING(Integer, __float2##name, (float x), hip_cpu::round_to_integer<Integer>, x) \
  HIP_CPU_EACH_ROUNDING(Integer, __double2##name, (double x), hip_cpu::round_to_integer<Integer>, x)

// NOLINTEND(bugprone-macro-parentheses)

HIP_CPU_ARITHMETIC(float, __f, __fmaf)
HIP_CPU_ARITHMETIC(double, __d, __fma)
HIP_CPU_ROUNDED(float, __fmaf_ieee, (float x, float y, float z), fma, x, y, z)

HIP_CPU_ROUNDED(float, __double2float, (double x), convert, x)
HIP_CPU_TO_REAL(int, int, float)
HIP_CPU_TO_REAL(uint, unsigned, float)
HIP_CPU_TO_REAL(ll, long long, float)
HIP_CPU_TO_REAL(ull, unsigned long long, float)
HIP_CPU_TO_REAL(ll, long long, double)
HIP_CPU_TO_REAL(ull, unsigned long long, double)

HIP_CPU_TO_INTEGER(int, int)
HIP_CPU_TO_INTEGER(uint, unsigned)
HIP_CPU_TO_INTEGER(ll, long long)
HIP_CPU_TO_INTEGER(ull, unsigned long long)

#undef HIP_CPU_TO_INTEGER
#undef HIP_CPU_TO_REAL
#undef HIP_CPU_ARITHMETIC
#undef HIP_CPU_ROUNDED

HIP_CPU_FALLBACK double __int2double_rn(int x) {
  return x;
}
HIP_CPU_FALLBACK double __uint2double_rn(unsigned x) {
  return x;
}
