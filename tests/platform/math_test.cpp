// Device math beyond the C library's. Expected values are from mpmath.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>

#include "cases.hpp"

#ifdef HIP_CPU_RUNTIME
// A program's own versions neither clash nor lose.
constexpr int max(short /*unused*/, short /*unused*/) {
  return -1;
}
constexpr float rcbrt(float /*unused*/) {
  return -1;
}
static_assert(max(short{1}, short{2}) == -1 && rcbrt(8.0F) == -1);

namespace with_the_standard_names {
using namespace std;
static_assert(min(1, 2) == 1 && min(1, 2.5) == 1);
}  // namespace with_the_standard_names
#endif

namespace {

using Math = KernelCases;

constexpr double float_error = 1e-6;
constexpr double double_error = 2e-15;

__global__ void extremes(Cases* cases) {
  EXACT(min(-3, 2), -3);
  EXACT(max(-3.5F, 2.0F), 2);
  EXACT(max(NAN, 2.0F), 2);
  EXACT(min(2.0, double{NAN}), 2);
  EXACT(min(opaque(0.0F), opaque(-0.0F)), -0.0);
  EXACT(max(opaque(-0.0F), opaque(0.0F)), 0.0);
#ifndef __HIP__
  EXACT(min(-1, 2U), 2);
  EXACT(max(1LL << 40, 1LL), 1LL << 40);
  EXACT(max(0.1F, 0.2), 0.2);
  EXACT(umin(~0U, 2), 2);
  EXACT(umax(~0U, 2), 0xffffffff);
  EXACT(llmin(-(1LL << 40), 2), -(1LL << 40));
  EXACT(ullmax(~0ULL, 2), ~0ULL);
#endif
}

TEST_F(Math, MinAndMax) {
  check(extremes);
}

__global__ void roots_and_norms(Cases* cases) {
  CLOSE(rsqrtf(2), 0.70710678118654752, float_error);
  CLOSE(rsqrt(2.0), 0.70710678118654752, double_error);
  EXACT(rsqrtf(-0.0F), -INFINITY);
  EXACT(rsqrtf(-1), NAN);
  CLOSE(rcbrtf(-27), -1.0 / 3, float_error);
  CLOSE(rhypotf(3, 4), 0.2, float_error);
  CLOSE(norm3df(1e30F, 2e30F, 2e30F), 3e30, float_error);
  CLOSE(rnorm3d(2, 3, 6), 1.0 / 7, double_error);
  CLOSE(norm4d(1, 2, 2, 4), 5, double_error);
  CLOSE(rnorm4df(1, 2, 2, 4), 0.2, float_error);
  EXACT(norm3df(NAN, INFINITY, 0), INFINITY);
  const float sides[] = {1, 1, 3, 3, 4};
  CLOSE(normf(5, sides), 6, float_error);
  CLOSE(rnormf(5, sides), 1.0 / 6, float_error);
}

TEST_F(Math, RootsAndNorms) {
  check(roots_and_norms);
}

__global__ void turns(Cases* cases) {
  EXACT(sinpif(1), 0.0);
  EXACT(sinpif(-2), -0.0);
  EXACT(cospif(1.5F), 0.0);
  EXACT(cospi(1e300), 1);
  EXACT(sinpif(INFINITY), NAN);
  CLOSE(sinpi(1e6 + 0.75), 0.70710678118654752, double_error);
  float sine = 0, cosine = 0;
  sincospif(-0.75F, &sine, &cosine);
  CLOSE(sine, -0.70710678118654752, float_error);
  CLOSE(cosine, -0.70710678118654752, float_error);
}

TEST_F(Math, SineAndCosineOfHalfTurns) {
  check(turns);
}

__global__ void special_functions(Cases* cases) {
  CLOSE(erfinvf(0.25F), 0.2253120550121781, float_error);
  CLOSE(erfinv(-0.875), -1.0847870400692831, double_error);
  EXACT(erfinvf(-1), -INFINITY);
  EXACT(erfinvf(1.5F), NAN);
  CLOSE(erfcinv(1e-300), 26.209469960516124, double_error);
  CLOSE(erfcinvf(1.5F), -0.47693627620446987, float_error);
  CLOSE(erfcxf(1), 0.427583576155807, float_error);
  CLOSE(erfcx(30.0), 0.018795888861416751, double_error);
  CLOSE(normcdf(-10.0), 7.6198530241605261e-24, double_error);
  CLOSE(normcdfinv(0.975), 1.9599639845400539, double_error);
  EXACT(normcdfinvf(0), -INFINITY);
  CLOSE(cyl_bessel_i0f(2), 2.2795853023360673, float_error);
  CLOSE(cyl_bessel_i1(-20.0), -42454973.38512777, double_error);
}

TEST_F(Math, SpecialFunctions) {
  check(special_functions);
}

__global__ void fast_functions(Cases* cases) {
  constexpr double error = 2e-6;
  CLOSE(__expf(1), 2.718281828, error);
  CLOSE(__exp10f(2), 100, error);
  CLOSE(__logf(10), 2.302585093, error);
  CLOSE(__log2f(8), 3, error);
  CLOSE(__log10f(1000), 3, error);
  CLOSE(__sinf(1), 0.841470985, error);
  CLOSE(__cosf(1), 0.540302306, error);
  CLOSE(__tanf(1), 1.557407725, error);
  CLOSE(__powf(2, 10), 1024, error);
  CLOSE(__fdividef(1, 3), 1.0 / 3, error);
  float sine = 0, cosine = 0;
  __sincosf(1, &sine, &cosine);
  CLOSE(sine, 0.841470985, error);
  CLOSE(cosine, 0.540302306, error);
  EXACT(__saturatef(-2), 0);
  EXACT(__saturatef(0.25F), 0.25);
  EXACT(__saturatef(7), 1);
#ifndef __HIP__  // NVIDIA's shortcuts show at the edges.
  EXACT(__saturatef(NAN), 0);
  EXACT(__powf(-2, 2), NAN);
  EXACT(__fdividef(opaque(3e38F), opaque(2e38F)), 0);
#endif
}

TEST_F(Math, FastFunctions) {
  check(fast_functions);
}

}  // namespace
