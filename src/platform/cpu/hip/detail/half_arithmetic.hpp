// Arithmetic on a 16-bit number and on a pair. It is done in float, whose result rounds to the
// same 16 bits as the exact one would.
#pragma once

#include <hip/detail/math.hpp>

namespace hip_cpu {

// A fused multiply-add is the exception: the product may lie on a tie, which an addend too small
// even for a double must still break.
inline double fused_for_half(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  return sum == product && c != 0 && isfinite(sum) ? nextafter(sum, c * HUGE_VAL) : sum;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and operators.

#define HIP_CPU_ASSIGNMENT(op)                                       \
  HIP_CPU_FALLBACK friend Value& operator op##=(Value& a, Value b) { \
    return a = a op b;                                               \
  }

// The operators that are written alike for a number and for a pair.
template <typename Value>
struct HalfOperators {
  HIP_CPU_ASSIGNMENT(+)
  HIP_CPU_ASSIGNMENT(-)
  HIP_CPU_ASSIGNMENT(*)
  HIP_CPU_ASSIGNMENT(/)
  friend Value operator+(Value a) { return a; }
  friend Value& operator++(Value& a) { return a += one(); }
  friend Value& operator--(Value& a) { return a -= one(); }
  friend Value operator++(Value& a, int) { return replace(a, one()); }
  friend Value operator--(Value& a, int) { return replace(a, -one()); }

 private:
  static Value one() {
    if constexpr (sizeof(Value) == 2)
      return 1.0F;
    else
      return {1.0F, 1.0F};
  }

  static Value replace(Value& a, Value step) {
    const Value before = a;
    a = before + step;
    return before;
  }
};

#define HIP_CPU_OPERATOR(op, name)                           \
  HIP_CPU_FALLBACK friend Half operator op(Half a, Half b) { \
    return float{a} op float{b};                             \
  }                                                          \
  HIP_CPU_FALLBACK friend Half name(Half a, Half b) {        \
    return a op b;                                           \
  }
#define HIP_CPU_VARIANTS(op, name)                          \
  HIP_CPU_OPERATOR(op, name)                                \
  HIP_CPU_FALLBACK friend Half name##_rn(Half a, Half b) {  \
    return a op b;                                          \
  }                                                         \
  HIP_CPU_FALLBACK friend Half name##_sat(Half a, Half b) { \
    return __saturatef(a op b);                             \
  }
#define HIP_CPU_EXTREME(name, greatest)                                            \
  HIP_CPU_FALLBACK friend Half name(Half a, Half b) {                              \
    return extreme<float>(greatest, a, b);                                         \
  }                                                                                \
  HIP_CPU_FALLBACK friend Half name##_nan(Half a, Half b) {                        \
    return isunordered(float{a}, float{b}) ? NAN : extreme<float>(greatest, a, b); \
  }

template <typename Half>
struct HalfArithmetic {
  HIP_CPU_VARIANTS(+, __hadd)
  HIP_CPU_VARIANTS(-, __hsub)
  HIP_CPU_VARIANTS(*, __hmul)
  HIP_CPU_OPERATOR(/, __hdiv)
  HIP_CPU_EXTREME(__hmin, false)
  HIP_CPU_EXTREME(__hmax, true)
  friend Half operator-(Half a) { return -float{a}; }
  friend Half __hneg(Half a) { return -a; }
  friend Half __habs(Half a) { return fabsf(a); }
  friend Half __hfma(Half a, Half b, Half c) { return fused_for_half(a, b, c); }
  friend Half __hfma_sat(Half a, Half b, Half c) { return __saturatef(__hfma(a, b, c)); }
  friend Half __hfma_relu(Half a, Half b, Half c) { return __hmax_nan(__hfma(a, b, c), Half{}); }
};

#define HIP_CPU_BOTH(name, single)                    \
  HIP_CPU_FALLBACK friend Pair name(Pair a, Pair b) { \
    return {single(a.x, b.x), single(a.y, b.y)};      \
  }
#define HIP_CPU_BOTH_VARIANTS(op, name) \
  HIP_CPU_BOTH(operator op, name)       \
  HIP_CPU_BOTH(name##2, name)           \
  HIP_CPU_BOTH(name##2_rn, name##_rn)   \
  HIP_CPU_BOTH(name##2_sat, name##_sat)
#define HIP_CPU_BOTH_FUSED(name, single)                   \
  friend Pair name(Pair a, Pair b, Pair c) {               \
    return {single(a.x, b.x, c.x), single(a.y, b.y, c.y)}; \
  }

template <typename Pair>
struct PairArithmetic {
  HIP_CPU_BOTH_VARIANTS(+, __hadd)
  HIP_CPU_BOTH_VARIANTS(-, __hsub)
  HIP_CPU_BOTH_VARIANTS(*, __hmul)
  HIP_CPU_BOTH(operator/, __hdiv)
  HIP_CPU_BOTH(__h2div, __hdiv)
  HIP_CPU_BOTH(__hmin2, __hmin)
  HIP_CPU_BOTH(__hmax2, __hmax)
  HIP_CPU_BOTH(__hmin2_nan, __hmin_nan)
  HIP_CPU_BOTH(__hmax2_nan, __hmax_nan)
  HIP_CPU_BOTH_FUSED(__hfma2, __hfma)
  HIP_CPU_BOTH_FUSED(__hfma2_sat, __hfma_sat)
  HIP_CPU_BOTH_FUSED(__hfma2_relu, __hfma_relu)
  friend Pair operator-(Pair a) { return {-a.x, -a.y}; }
  friend Pair __hneg2(Pair a) { return -a; }
  friend Pair __habs2(Pair a) { return {__habs(a.x), __habs(a.y)}; }

  // a * b + c, with each pair as a complex number.
  friend Pair __hcmadd(Pair a, Pair b, Pair c) {
    return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
  }
};

// NOLINTEND(bugprone-macro-parentheses)

#undef HIP_CPU_BOTH_FUSED
#undef HIP_CPU_BOTH_VARIANTS
#undef HIP_CPU_BOTH
#undef HIP_CPU_EXTREME
#undef HIP_CPU_VARIANTS
#undef HIP_CPU_OPERATOR
#undef HIP_CPU_ASSIGNMENT

}  // namespace hip_cpu
