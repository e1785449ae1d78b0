// Comparisons of 16-bit numbers and of pairs. With a NaN they are false, except those whose name
// has a final u, for unordered, and the != operator.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels use the global overloads.

#include <hip/detail/math_fallback.hpp>
#include <hip/detail/vendors.hpp>

namespace hip_cpu {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and operators.

#define HIP_CPU_COMPARISON(op, name)                         \
  HIP_CPU_FALLBACK friend bool operator op(Half a, Half b) { \
    return float{a} op float{b};                             \
  }                                                          \
  friend bool __h##name(Half a, Half b) {                    \
    return !__hisnan(a) && !__hisnan(b) && a op b;           \
  }                                                          \
  friend bool __h##name##u(Half a, Half b) {                 \
    return __hisnan(a) || __hisnan(b) || a op b;             \
  }

template <typename Half>
struct HalfComparisons {
  friend bool __hisnan(Half a) { return isnan(float{a}); }
  friend int __hisinf(Half a) { return __builtin_isinf_sign(float{a}); }
  HIP_CPU_COMPARISON(==, eq)
  HIP_CPU_COMPARISON(!=, ne)
  HIP_CPU_COMPARISON(<, lt)
  HIP_CPU_COMPARISON(<=, le)
  HIP_CPU_COMPARISON(>, gt)
  HIP_CPU_COMPARISON(>=, ge)
};

// The answer as a pair of ones and zeros, as a mask, and as whether it holds for both.
#define HIP_CPU_ANSWERS(name)                                                             \
  friend Pair __h##name##2(Pair a, Pair b) {                                              \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                    \
  }                                                                                       \
  friend unsigned __h##name##2_mask(Pair a, Pair b) {                                     \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0); \
  }                                                                                       \
  friend bool __hb##name##2(Pair a, Pair b) {                                             \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                    \
  }
#define HIP_CPU_PAIR_COMPARISON(op, name)                    \
  HIP_CPU_FALLBACK friend bool operator op(Pair a, Pair b) { \
    return a.x op b.x && a.y op b.y;                         \
  }                                                          \
  HIP_CPU_ANSWERS(name)                                      \
  HIP_CPU_ANSWERS(name##u)

template <typename Pair>
struct PairComparisons {
  friend Pair __hisnan2(Pair a) { return {__hisnan(a.x), __hisnan(a.y)}; }
  friend Pair __hisinf2(Pair a) { return {__hisinf(a.x) != 0, __hisinf(a.y) != 0}; }
  HIP_CPU_PAIR_COMPARISON(==, eq)
  HIP_CPU_FALLBACK friend bool operator!=(Pair a, Pair b) {
    return as_amd ? a.x != b.x || a.y != b.y : a.x != b.x && a.y != b.y;
  }
  HIP_CPU_ANSWERS(ne)
  HIP_CPU_ANSWERS(neu)
  HIP_CPU_PAIR_COMPARISON(<, lt)
  HIP_CPU_PAIR_COMPARISON(<=, le)
  HIP_CPU_PAIR_COMPARISON(>, gt)
  HIP_CPU_PAIR_COMPARISON(>=, ge)
};

// NOLINTEND(bugprone-macro-parentheses)

#undef HIP_CPU_PAIR_COMPARISON
#undef HIP_CPU_ANSWERS
#undef HIP_CPU_COMPARISON

}  // namespace hip_cpu
