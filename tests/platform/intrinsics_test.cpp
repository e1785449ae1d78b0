// The integer, rounding and memory intrinsics. Debian's hipcc lacks those under #ifndef __HIP__.
#include <hip/hip_runtime.h>

#include <climits>
#include <cmath>

#include "cases.hpp"

namespace {

using Intrinsics = KernelCases;

__global__ void bits(Cases* cases) {
  EXACT(__popc(0xf00f0001), 9);
  EXACT(__popcll(~0ULL), 64);
  EXACT(__ffs(0), 0);
  EXACT(__ffs(0x80), 8);
  EXACT(__ffsll(1LL << 40), 41);
  EXACT(__clz(0), 32);
  EXACT(__clz(-1), 0);
  EXACT(__clzll(1), 63);
  EXACT(__brev(0x12345678), 0x1e6a2c48);
  EXACT(__brevll(6), 3ULL << 61);
  EXACT(__byte_perm(0x33221100, 0x77665544, 0x0527), 0x00552277);
  EXACT(__funnelshift_l(0x89abcdef, 0x01234567, 36), 0x12345678);
  EXACT(__funnelshift_r(0x89abcdef, 0x01234567, 36), 0x789abcde);
  EXACT(__funnelshift_lc(0x89abcdef, 0x01234567, 36), 0x89abcdef);
  EXACT(__funnelshift_rc(0x89abcdef, 0x01234567, 36), 0x01234567);
#ifndef __HIP__
  EXACT(__fns(0xaaaaaaaa, 3, 2), 5);
  EXACT(__fns(0xaaaaaaaa, 2, -1), 1);
  EXACT(__fns(0xaaaaaaaa, 2, 0), 0xffffffff);
#endif
#ifndef __CUDACC__  // AMD's own.
  EXACT(__bitextract_u32(0x12345678, 8, 4), 6);
  EXACT(__bitextract_u64(0xabULL << 56, 56, 8), 0xab);
  EXACT(__bitinsert_u32(0x12345678, 0xff, 8, 4), 0x12345f78);
#endif
}

TEST_F(Intrinsics, Bits) {
  check(bits);
}

__global__ void integer_arithmetic(Cases* cases) {
  EXACT(__mul24(0x01ffffff, 5), -5);
  EXACT(__umul24(0x01ffffff, 0x200), 0xfffffe00);
  EXACT(__mulhi(INT_MIN, 4), -2);
  EXACT(__umulhi(0x80000000, 4), 2);
  EXACT(__mul64hi(LLONG_MIN, 6), -3);
  EXACT(__umul64hi(~0ULL, ~0ULL), ~1ULL);
  EXACT(__sad(-3, 4, 10), 17);
  EXACT(__usad(3, 0xffffffff, 1), 0xfffffffd);
#ifndef __HIP__
  EXACT(__hadd(INT_MAX, INT_MAX), INT_MAX);
  EXACT(__hadd(-3, 0), -2);
  EXACT(__rhadd(-3, 0), -1);
  EXACT(__uhadd(0xffffffff, 2), 0x80000000);
  EXACT(__urhadd(0xffffffff, 2), 0x80000001);
  EXACT(__dp4a(0x010203ff, 0x01010102, 10), 14);
  EXACT(__dp4a(0x010203ffU, 0x01010102U, 10U), 526);
  EXACT(__dp4a(make_char4(-1, 3, 2, 1), make_char4(2, 1, 1, 1), 10), 14);
  EXACT(__dp2a_lo(0x0100ffff, 0x04030201, 0), 511);
  EXACT(__dp2a_hi(make_ushort2(65535, 256), make_uchar4(1, 2, 3, 4), 0U), 197629);
#endif
}

TEST_F(Intrinsics, IntegerArithmetic) {
  check(integer_arithmetic);
}

__global__ void conversions(Cases* cases) {
  EXACT(__float2int_rn(2.5F), 2);
  EXACT(__float2int_rn(-3.5F), -4);
  EXACT(__float2int_rz(-2.9F), -2);
  EXACT(__float2int_ru(2.1F), 3);
  EXACT(__float2int_rd(-2.1F), -3);
  EXACT(__double2ull_ru(1e15 + 0.25), 1000000000000001);
  EXACT(__float2int_rn(opaque(3e9F)), INT_MAX);
  EXACT(__float2uint_rd(opaque(-0.5F)), 0);
  EXACT(__double2ll_rz(opaque(-1e30)), LLONG_MIN);
  EXACT(__float2int_rn(opaque(NAN)), 0);
  EXACT(__float2ll_rn(opaque(NAN)), LLONG_MIN);
  EXACT(__double2uint_rn(opaque(double{NAN})), 0x80000000);
  EXACT(__int2float_rn(16777217), 16777216);
  EXACT(__int2float_ru(16777217), 16777218);
  EXACT(__int2float_rd(-16777217), -16777218);
  EXACT(__uint2float_rz(0xffffffff), 0x1.fffffep31);
  EXACT(__ull2double_rd(~0ULL), 0x1.fffffffffffffp63);
  EXACT(__ull2double_rd(0), 0.0);
  EXACT(__double2float_rd(0.1), 0x1.999998p-4);
  EXACT(__double2float_rz(1e300), 0x1.fffffep127);
  EXACT(__double2float_ru(1e-300), 0x1p-149);
}

TEST_F(Intrinsics, ConversionsRoundAsNamedAndSaturate) {
  check(conversions);
}

__global__ void rounded_arithmetic(Cases* cases) {
  EXACT(__fadd_rn(1, 0x1p-24F), 1);
  EXACT(__fdiv_rn(1, 3), 0x1.555556p-2);
  EXACT(__frsqrt_rn(2), 0x1.6a09e6p-1);
  EXACT(__fmaf_rn(0x1.000002p0F, 0x1.000002p0F, -0x1.000004p0F), 0x1p-46);
  EXACT(__fmul_rn(0x1.000002p0F, 0x1.000002p0F) - 0x1.000004p0F, 0);
#ifndef __HIP__
  EXACT(__fadd_ru(1, 0x1p-60F), 0x1.000002p0);
  EXACT(__fsub_rz(1, 0x1p-60F), 0x1.fffffep-1);
  EXACT(__fsub_rd(opaque(1.0F), 1), -0.0);
  EXACT(__fmul_rz(3e38F, 2), 0x1.fffffep127);
  EXACT(__fdiv_rd(1, 3), 0x1.555554p-2);
  EXACT(__frcp_ru(-3), -0x1.555554p-2);
  EXACT(__fsqrt_ru(2), 0x1.6a09e8p0);
  EXACT(__fmaf_ru(0x1p-100F, 0x1p-100F, 1), 0x1.000002p0);
  EXACT(__dadd_rd(-1, -0x1p-100), -0x1.0000000000001p0);
  EXACT(__ddiv_ru(1, 3), 0x1.5555555555556p-2);
  EXACT(__dsqrt_rz(2), 0x1.6a09e667f3bccp0);
  EXACT(__fma_rd(0x1p-600, -0x1p-600, 1), 0x1.fffffffffffffp-1);
  EXACT(opaque(1.0F) / 3, 0x1.555556p-2);  // Plain arithmetic still rounds to the nearest.
#endif
}

TEST_F(Intrinsics, ArithmeticRoundsAsNamed) {
  check(rounded_arithmetic);
}

__device__ float4 stored[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};

__global__ void memory(Cases* cases) {
  EXACT(__float_as_int(-2), -0x40000000);
  EXACT(__uint_as_float(0x3fc00000), 1.5);
  EXACT(__double_as_longlong(1), 0x3ff0000000000000);
  EXACT(__double2hiint(-2), -0x40000000);
  EXACT(__double2loint(0x1.0000000000003p0), 3);
  EXACT(__hiloint2double(0x3ff00000, -1), 0x1.00000ffffffffp0);
  EXACT(__ldg(&stored[0]).z, 3);
#ifndef __HIP__
  __stcg(&stored[1].x, 9.0F);
  EXACT(__ldcv(&stored[1].x), 9);
#endif
}

TEST_F(Intrinsics, CastsKeepBitsAndHintsKeepValues) {
  check(memory);
}

}  // namespace
