// half and bfloat16. Debian's hipcc lacks what is under #ifndef __HIP__.
#include <hip/hip_runtime.h>

#include <hip/hip_fp16.h>
#ifndef __HIP__
#include <hip/hip_bf16.h>
#endif

#include <cmath>
#include <type_traits>

#include "cases.hpp"

namespace {

using Halves = KernelCases;

static_assert(sizeof(half) == 2 && sizeof(half2) == 4);
static_assert(alignof(half) == 2 && alignof(half2) == 4);
#ifdef HIP_CPU_RUNTIME
static_assert(std::is_trivial_v<half> && std::is_trivial_v<half2>);
#endif

__device__ half h(float value) {
  return __float2half(value);
}
__device__ half2 h2(float low, float high) {
  return __floats2half2_rn(low, high);
}

__global__ void half_conversions(Cases* cases) {
  EXACT(__half_as_ushort(h(1)), 0x3c00);
  EXACT(__half_as_ushort(h(0.1F)), 0x2e66);
  EXACT(__ushort_as_half(0x8001), -0x1p-24);
  EXACT(h(2049), 2048);
  EXACT(h(2051), 2052);
  EXACT(h(65519), 65504);
  EXACT(h(65520), INFINITY);
  EXACT(h(-0x1p-25F), -0.0);
  EXACT(h(0x1.ffep-15F), 0x1p-14);
  EXACT(h(NAN), NAN);
  EXACT(__float2half_rz(1e9F), 65504);
  EXACT(__float2half_ru(-1e9F), -65504);
  EXACT(__float2half_ru(1e-30F), 0x1p-24);
  EXACT(__float2half_rd(-2049), -2050);
  EXACT(__int2half_ru(2049), 2050);
  EXACT(__half2int_rn(h(2.5F)), 2);
  EXACT(__half2int_rd(h(-2.5F)), -3);
  EXACT(__half2short_rz(h(40000)), 32767);
  EXACT(__half2uint_rz(h(-1)), 0);
  EXACT(static_cast<int>(h(-2.75F)), -2);
  EXACT(static_cast<__half_raw>(h(-2)).x, 0xc000);
  EXACT(__half22float2(h2(1, 2)).y, 2);
  EXACT(__low2float(__lowhigh2highlow(h2(1, 2))), 2);
  EXACT(__high2half(__lows2half2(h2(1, 2), h2(3, 4))), 3);
#ifndef __HIP__
  EXACT(__double2half(2049 + 1e-9), 2050);  // Through a float it would tie.
  EXACT(static_cast<unsigned>(h(-2)), 0);
  EXACT(static_cast<int>(h(INFINITY)), 0x7fffffff);
#endif
}

TEST_F(Halves, ConversionsRoundAsNamed) {
  check(half_conversions);
}

__global__ void arithmetic(Cases* cases) {
  EXACT(h(2048) + h(1), 2048);
  EXACT(__hsub(h(1), h(3)), -2);
  EXACT(h(300) * h(300), INFINITY);
  EXACT(__hdiv(h(1), h(3)), 0x1.554p-2);
  EXACT(-h(0), -0.0);
  EXACT(__habs(h(-3)), 3);
  EXACT(__hfma(h(0x1.004p0F), h(0x1.004p0F), h(-0x1.008p0F)), 0x1p-20);
  EXACT(__hadd_sat(h(0.75F), h(0.5F)), 1);
  half sum = 1.5F;
  sum *= h(2);
  EXACT(sum++, 3);
  EXACT(sum, 4);
  half2 pair = h2(1, 2) * h2(3, 4);
  pair -= h2(1, 1);
  EXACT(__low2float(pair), 2);
  EXACT(__high2float(++pair), 8);
  EXACT(__high2float(__hfma2(h2(1, 2), h2(3, 4), h2(5, 6))), 14);
#ifndef __HIP__
  EXACT(__hmul_sat(h(0), h(INFINITY)), 0);
  EXACT(__hfma_relu(h(2), h(-3), h(1)), 0);
  EXACT(__hmax(h(NAN), h(1)), 1);
  EXACT(__hmax_nan(h(NAN), h(1)), NAN);
  EXACT(__hmin(h(0), h(-0.0F)), -0.0);
  EXACT(__hcmadd(h2(1, 2), h2(3, 4), h2(5, 6)).y, 16);
#endif
}

TEST_F(Halves, ArithmeticRoundsOnce) {
  check(arithmetic);
}

__global__ void comparisons(Cases* cases) {
  EXACT(h(0) == h(-0.0F), true);
  EXACT(h(-2) < h(-1), true);
  EXACT(__hge(h(NAN), h(1)), false);
  EXACT(__hisnan(h(NAN)), true);
  EXACT(__hblt2(h2(1, 5), h2(2, 4)), false);
  EXACT(h2(1, 2) == h2(1, 2), true);
#ifndef __HIP__
  EXACT(__hgeu(h(NAN), h(1)), true);
  EXACT(__hne(h(NAN), h(1)), false);
  EXACT(h(NAN) != h(1), true);
  EXACT(__hisinf(h(-INFINITY)), -1);
  EXACT(__hlt2(h2(1, 5), h2(2, 4)).x, 1);
  EXACT(__hgt2_mask(h2(1, 5), h2(2, 4)), 0xffff0000);
#endif
}

TEST_F(Halves, Comparisons) {
  check(comparisons);
}

__global__ void math(Cases* cases) {
  EXACT(hsqrt(h(2)), 0x1.6ap0);
  EXACT(hrsqrt(h(4)), 0.5);
  EXACT(hexp(h(1)), 0x1.5cp1);
  EXACT(hlog2(h(1024)), 10);
  EXACT(hlog(h(-1)), NAN);
  EXACT(hsin(h(1)), 0x1.aecp-1);
  EXACT(hrint(h(2.5F)), 2);
  EXACT(__high2float(h2floor(h2(1.5F, -1.5F))), -2);
#ifndef __HIP__
  EXACT(hrcp(h(-0.0F)), -INFINITY);
#endif
}

TEST_F(Halves, Math) {
  check(math);
}

#ifndef __HIP__
__device__ __hip_bfloat16 b(float value) {
  return __float2bfloat16(value);
}

__global__ void bfloat(Cases* cases) {
  EXACT(__bfloat16_as_ushort(b(1)), 0x3f80);
  EXACT(b(257), 256);
  EXACT(b(259), 260);
  EXACT(b(0x1p-133F), 0x1p-133);
  EXACT(b(0x1.ffp127F), INFINITY);
  EXACT(__float2bfloat16_rz(0x1.ffp127F), 0x1.fep127);
  EXACT(__ll2bfloat16_ru((1LL << 60) + 1), 0x1.02p60);
  EXACT(b(256) + b(1), 256);
  EXACT(__hfma(b(7), b(37), b(-1e-30F)), 258);  // The product alone would tie, and go up.
  EXACT(__hadd2(__floats2bfloat162_rn(1, 2), __floats2bfloat162_rn(3, 4)).y, 6);
  EXACT(hsqrt(b(2)), 0x1.6ap0);
}

TEST_F(Halves, Bfloat16HasAFloatsRange) {
  check(bfloat);
}
#endif

}  // namespace
