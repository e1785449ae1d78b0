// The functions that a GPU's math library has and C's lacks, worked in long double so that one
// version serves float and double. They are in the core because a kernel has no long double.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels use the global overloads.

#include <hip/detail/math.hpp>

namespace hip_cpu::special {

using Real = long double;

inline Real rsqrt(Real x) {
  return 1 / sqrtl(x);
}

inline Real rcbrt(Real x) {
  return 1 / cbrtl(x);
}

// The argument is reduced before it meets pi, so whole and half turns come out exact.
inline Real sinpi(Real x) {
  Real turn = remainderl(x, 2);
  if (fabsl(turn) > 0.5L) turn = copysignl(1, turn) - turn;
  return turn == 0 ? copysignl(0, x) : sinl(M_PIl * turn);
}

inline Real cospi(Real x) {
  return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

inline Real erf_slope(Real x) {
  return M_2_SQRTPIl * expl(-x * x);
}

constexpr int newton_steps = 7;

// For y within 0.5 of zero.
inline Real erfinv_centre(Real y) {
  Real x = y;
  for (int step = 0; step < newton_steps; ++step) x -= (erfl(x) - y) / erf_slope(x);
  return x;
}

// For y up to 0.5. Newton's method runs on log(erfc(x)), which is nearly a parabola.
inline Real erfcinv_tail(Real y) {
  Real x = sqrtl(-logl(y));
  for (int step = 0; step < newton_steps && y > 0; ++step) {
    const Real tail = erfcl(x);
    x += logl(tail / y) * tail / erf_slope(x);
  }
  return x;
}

inline Real erfinv(Real y) {
  return copysignl(fabsl(y) < 0.5L ? erfinv_centre(y) : erfcinv_tail(1 - fabsl(y)), y);
}

inline Real erfcinv(Real y) {
  return y < 0.5L ? erfcinv_tail(y) : erfinv(1 - y);
}

inline Real erfcx(Real x) {
  if (x < 25) return expl(x * x) * erfcl(x);
  Real series = 1;  // Asymptotic: the two factors above would soon leave the range.
  for (int odd = 19; odd > 0; odd -= 2) series = 1 - series * odd / (2 * x * x);
  return series * M_2_SQRTPIl / (2 * x);
}

inline Real normcdf(Real x) {
  return erfcl(-x * M_SQRT1_2l) / 2;
}

inline Real normcdfinv(Real p) {
  return 0 - M_SQRT2l * erfcinv(2 * p);
}

// The modified Bessel function's power series, for order 0 or 1.
inline Real bessel_i(int order, Real x) {
  Real term = order == 0 ? 1 : x / 2;
  Real sum = term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 1e-20L; ++k) {
    term *= x * x / (4 * k * (k + order));
    sum += term;
  }
  return sum;
}

inline Real cyl_bessel_i0(Real x) {
  return bessel_i(0, x);
}

inline Real cyl_bessel_i1(Real x) {
  return bessel_i(1, x);
}

}  // namespace hip_cpu::special

namespace hip_cpu {

HIP_CPU_CORE double evaluate(Special function, double x) {
  switch (function) {
#define HIP_CPU_CASE(name) \
  case Special::name:      \
    return static_cast<double>(special::name(x));
    HIP_CPU_SPECIALS(HIP_CPU_CASE)
#undef HIP_CPU_CASE
  }
  return NAN;
}

HIP_CPU_CORE double length(bool inverse, double x, double y, double z, double w) {
  const special::Real whole = hypotl(hypotl(x, y), hypotl(z, w));
  return static_cast<double>(inverse ? 1 / whole : whole);
}

}  // namespace hip_cpu
