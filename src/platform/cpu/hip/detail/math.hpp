// Device math beyond the C library's. Results are as exact as the type allows, so they lie within
// the error that the vendors state but need not match a GPU's last bits.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels use the global overloads.

#include <type_traits>

#include <hip/detail/math_fallback.hpp>
#include <hip/detail/observer.hpp>
#include <hip/detail/vendors.hpp>

// clang-format off
#define HIP_CPU_SPECIALS(X)                                                       \
  X(rsqrt) X(rcbrt) X(sinpi) X(cospi) X(erfinv) X(erfcinv) X(erfcx) X(normcdf) \
  X(normcdfinv) X(cyl_bessel_i0) X(cyl_bessel_i1)
// clang-format on

namespace hip_cpu {

#define HIP_CPU_ENUMERATOR(name) name,
enum class Special { HIP_CPU_SPECIALS(HIP_CPU_ENUMERATOR) };
#undef HIP_CPU_ENUMERATOR

[[gnu::const]] HIP_CPU_CORE double evaluate(Special function, double x);
[[gnu::const]] HIP_CPU_CORE double length(bool inverse, double x, double y, double z = 0,
                                          double w = 0);

template <typename Element>
double length_of(int count, const Element* elements) {
  double result = 0;
  for (int i = 0; i < count; ++i) result = length(false, result, elements[i]);
  return result;
}

// The type in which C++ would add the two, if that is a number.
template <typename Left, typename Right, typename Sum = decltype(Left{} + Right{})>
using Promoted = std::enable_if_t<std::is_arithmetic_v<Sum>, Sum>;

// As on a GPU, a number beats a NaN, and -0 is less than +0.
template <typename Number>
constexpr Number extreme(bool greatest, Number a, Number b) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (__builtin_isnan(a) || __builtin_isnan(b)) return __builtin_isnan(a) ? b : a;
    if (a == b) return (__builtin_copysignl(1, a) < 0) == greatest ? b : a;
  }
  return (a < b) == greatest ? b : a;
}

}  // namespace hip_cpu

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.

// The brackets round the name keep out a program's own min or max macro.
#define HIP_CPU_EXTREME(name, greatest)                                                \
  template <typename Left, typename Right>                                             \
  constexpr hip_cpu::Promoted<Left, Right>(name)(Left a, Right b) {                    \
    using Number = hip_cpu::Promoted<Left, Right>;                                     \
    return hip_cpu::extreme(greatest, static_cast<Number>(a), static_cast<Number>(b)); \
  }
#define HIP_CPU_TYPED_EXTREMES(prefix, Type)                    \
  HIP_CPU_FALLBACK constexpr Type prefix##min(Type a, Type b) { \
    return b < a ? b : a;                                       \
  }                                                             \
  HIP_CPU_FALLBACK constexpr Type prefix##max(Type a, Type b) { \
    return a < b ? b : a;                                       \
  }

#define HIP_CPU_SPECIAL_AS(Real, spelling, name)                            \
  HIP_CPU_FALLBACK Real spelling(Real x) {                                  \
    return static_cast<Real>(hip_cpu::evaluate(hip_cpu::Special::name, x)); \
  }
#define HIP_CPU_SPECIAL(name)              \
  HIP_CPU_SPECIAL_AS(float, name##f, name) \
  HIP_CPU_SPECIAL_AS(float, name, name)    \
  HIP_CPU_SPECIAL_AS(double, name, name)

#define HIP_CPU_SINE_AND_COSINE(Real, name, sine_of, cosine_of)  \
  HIP_CPU_FALLBACK void name(Real x, Real* sine, Real* cosine) { \
    *sine = sine_of(x);                                          \
    *cosine = cosine_of(x);                                      \
  }

#define HIP_CPU_NORMS(Real, f)                                         \
  HIP_CPU_FALLBACK Real rhypot##f(Real x, Real y) {                    \
    return static_cast<Real>(hip_cpu::length(true, x, y));             \
  }                                                                    \
  HIP_CPU_FALLBACK Real norm3d##f(Real x, Real y, Real z) {            \
    return static_cast<Real>(hip_cpu::length(false, x, y, z));         \
  }                                                                    \
  HIP_CPU_FALLBACK Real rnorm3d##f(Real x, Real y, Real z) {           \
    return static_cast<Real>(hip_cpu::length(true, x, y, z));          \
  }                                                                    \
  HIP_CPU_FALLBACK Real norm4d##f(Real x, Real y, Real z, Real w) {    \
    return static_cast<Real>(hip_cpu::length(false, x, y, z, w));      \
  }                                                                    \
  HIP_CPU_FALLBACK Real rnorm4d##f(Real x, Real y, Real z, Real w) {   \
    return static_cast<Real>(hip_cpu::length(true, x, y, z, w));       \
  }                                                                    \
  HIP_CPU_FALLBACK Real norm##f(int count, const Real* elements) {     \
    return static_cast<Real>(hip_cpu::length_of(count, elements));     \
  }                                                                    \
  HIP_CPU_FALLBACK Real rnorm##f(int count, const Real* elements) {    \
    return static_cast<Real>(1 / hip_cpu::length_of(count, elements)); \
  }

// glibc declares the fast functions' names but does not export them, so these must complete its
// declarations and cannot be fallbacks.
#define HIP_CPU_FAST(name)                             \
  extern "C" inline float __##name(float x) noexcept { \
    return name(x);                                    \
  }

// NOLINTEND(bugprone-macro-parentheses)

HIP_CPU_EXTREME(min, false)
HIP_CPU_EXTREME(max, true)
HIP_CPU_TYPED_EXTREMES(u, unsigned)
HIP_CPU_TYPED_EXTREMES(ll, long long)
HIP_CPU_TYPED_EXTREMES(ull, unsigned long long)

HIP_CPU_SPECIALS(HIP_CPU_SPECIAL)

HIP_CPU_FALLBACK float __frsqrt_rn(float x) {
  return rsqrtf(x);
}

HIP_CPU_SINE_AND_COSINE(float, sincos, sinf, cosf)
HIP_CPU_SINE_AND_COSINE(float, sincospif, sinpif, cospif)
HIP_CPU_SINE_AND_COSINE(float, sincospi, sinpif, cospif)
HIP_CPU_SINE_AND_COSINE(double, sincospi, sinpi, cospi)

HIP_CPU_NORMS(float, f)
HIP_CPU_NORMS(double, )

HIP_CPU_FAST(expf)
HIP_CPU_FAST(exp10f)
HIP_CPU_FAST(logf)
HIP_CPU_FAST(log2f)
HIP_CPU_FAST(log10f)
HIP_CPU_FAST(sinf)
HIP_CPU_FAST(cosf)
HIP_CPU_FAST(tanf)
HIP_CPU_FAST(tanhf)

#undef HIP_CPU_FAST
#undef HIP_CPU_NORMS
#undef HIP_CPU_SINE_AND_COSINE
#undef HIP_CPU_SPECIAL
#undef HIP_CPU_SPECIAL_AS
#undef HIP_CPU_TYPED_EXTREMES
#undef HIP_CPU_EXTREME

extern "C" inline void __sincosf(float x, float* sine, float* cosine) noexcept {
  sincos(x, sine, cosine);
}

// NVIDIA goes through the logarithm, so a negative base gives NaN.
extern "C" inline float __powf(float x, float y) noexcept {
  if (hip_cpu::as_amd) return powf(x, y);
  return static_cast<float>(exp2(double{y} * log2(double{x})));
}

// NVIDIA multiplies by the reciprocal, which it takes as zero beyond 2^126.
HIP_CPU_FALLBACK float __fdividef(float x, float y) {
  return !hip_cpu::as_amd && fabsf(y) > 0x1p126F ? x * copysignf(0, y) : x / y;
}

HIP_CPU_FALLBACK float fdividef(float x, float y) {
  return x / y;
}

HIP_CPU_FALLBACK double fdivide(double x, double y) {
  return x / y;
}

// NaN becomes 0.
HIP_CPU_FALLBACK float __saturatef(float x) {
  return x > 0 ? fminf(x, 1) : 0;
}
