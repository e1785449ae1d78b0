// Math on a 16-bit number (hsqrt) and on a pair (h2sqrt), worked in double and rounded.
#pragma once

#include <hip/detail/half.hpp>
#include <hip/detail/math.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the formula is a whole expression.
// The third form takes an ordinary number, as a half.
#define HIP_CPU_HALF_MATH(name, formula)                               \
  template <typename Format>                                           \
  hip_cpu::HalfOf<Format> h##name(hip_cpu::Half<Format> a) {           \
    const double x = float{a};                                         \
    return formula;                                                    \
  }                                                                    \
  template <typename Format>                                           \
  hip_cpu::PairOf<Format> h2##name(hip_cpu::HalfPair<Format> a) {      \
    return {h##name(a.x), h##name(a.y)};                               \
  }                                                                    \
  template <typename Number, typename Format = hip_cpu::Binary16,      \
            typename = std::enable_if_t<std::is_arithmetic_v<Number>>> \
  auto h##name(Number a) {                                             \
    return h##name(hip_cpu::HalfOf<Format>(a));                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

HIP_CPU_HALF_MATH(ceil, ceil(x))
HIP_CPU_HALF_MATH(floor, floor(x))
HIP_CPU_HALF_MATH(rint, rint(x))
HIP_CPU_HALF_MATH(trunc, trunc(x))
HIP_CPU_HALF_MATH(rcp, 1 / x)
HIP_CPU_HALF_MATH(sqrt, sqrt(x))
HIP_CPU_HALF_MATH(rsqrt, 1 / sqrt(x))
HIP_CPU_HALF_MATH(exp, exp(x))
HIP_CPU_HALF_MATH(exp2, exp2(x))
HIP_CPU_HALF_MATH(exp10, exp10(x))
HIP_CPU_HALF_MATH(log, log(x))
HIP_CPU_HALF_MATH(log2, log2(x))
HIP_CPU_HALF_MATH(log10, log10(x))
HIP_CPU_HALF_MATH(sin, sin(x))
HIP_CPU_HALF_MATH(cos, cos(x))
HIP_CPU_HALF_MATH(tanh, tanh(x))
HIP_CPU_HALF_MATH(tanh_approx, tanh(x))

#undef HIP_CPU_HALF_MATH
