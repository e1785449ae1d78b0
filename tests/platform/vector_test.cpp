// The vector types, HIP's operators on them, and complex numbers.
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>

#include <type_traits>

#include "cases.hpp"

#ifdef HIP_CPU_RUNTIME
// A program's own operators win, even a template or one that must convert its argument.
constexpr short2 operator+(short2 a, short2 /*unused*/) {
  return a;
}
constexpr short2 operator*(short2 a, double /*unused*/) {
  return a;
}
template <typename Number>
constexpr long2 operator-(long2 a, Number /*unused*/) {
  return a;
}
static_assert((short2{1, 2} + short2{3, 4}).x == 1);
static_assert((short2{1, 2} * short{5}).x == 1);
static_assert((long2{1, 2} - 1L).x == 1);
static_assert(std::is_aggregate_v<float4> && std::is_trivial_v<float4>);
static_assert(make_int2(1, 2) + 1 == make_int2(2, 3));
#endif

namespace {

using Vectors = KernelCases;

__global__ void layout(Cases* cases) {
  EXACT(alignof(char2), 2);
  EXACT(alignof(uchar4), 4);
  EXACT(alignof(short4), 8);
  EXACT(alignof(int1), 4);
  EXACT(alignof(float2), 8);
  EXACT(alignof(float4), 16);
  EXACT(alignof(longlong2), 16);
  EXACT(alignof(double2), 16);
  EXACT(sizeof(float3), 12);
  EXACT(sizeof(uchar3), 3);
  EXACT(sizeof(ulong3), 24);
  EXACT(int{make_char1(-3).x}, -3);
  EXACT(make_ushort2(1, 65535).y, 65535);
  EXACT(make_double3(1, 2, 0.1).z, 0.1);
  EXACT(make_uint4(1, 2, 3, 4).w, 4);
}

TEST_F(Vectors, HaveTheLayoutOfAGpu) {
  check(layout);
}

#ifndef __CUDACC__  // CUDA has no vector operators.
__global__ void operators(Cases* cases) {
  const int4 a = make_int4(12, -7, 5, 9);
  const int4 b = make_int4(5, 2, 1, 3);
  EXACT(a + b == make_int4(17, -5, 6, 12), true);
  EXACT(a - b == make_int4(7, -9, 4, 6), true);
  EXACT(a * b == make_int4(60, -14, 5, 27), true);
  EXACT(a / b == make_int4(2, -3, 5, 3), true);
  EXACT(a % b == make_int4(2, -1, 0, 0), true);
  EXACT((a & b) == make_int4(4, 0, 1, 1), true);
  EXACT((a | b) == make_int4(13, -5, 5, 11), true);
  EXACT((a ^ b) == make_int4(9, -5, 4, 10), true);
  EXACT((b << 1) == make_int4(10, 4, 2, 6), true);
  EXACT((a >> b) == make_int4(0, -2, 2, 1), true);
  EXACT(10 - b == make_int4(5, 8, 9, 7), true);
  EXACT(a == make_int4(12, -7, 5, 0), false);
  EXACT(a != make_int4(0, -7, 5, 9), true);
  EXACT(make_int2(3, 3) == 3, true);
  EXACT(3 != make_int2(3, 4), true);
  EXACT((make_uchar2(200, 1) + make_uchar2(100, 1)).x, 44);

  int4 c = b;
  EXACT((-c).w, -3);
  EXACT((~c).x, -6);
  EXACT((c++).z, 1);
  EXACT((--c).z, 1);
  float3 point = make_float3(1, 2, 3);
  point *= 2;
  point += make_float3(0.5F, 0, -1);
  EXACT(point == make_float3(2.5F, 4, 5), true);
}

TEST_F(Vectors, OperatorsWorkOnEachElement) {
  check(operators);
}
#endif

__global__ void complex_numbers(Cases* cases) {
  const hipFloatComplex a = make_hipFloatComplex(3, 4);
  const hipFloatComplex b = make_hipComplex(1, -2);
  EXACT(hipCrealf(hipCaddf(a, b)), 4);
  EXACT(hipCimagf(hipCsubf(a, b)), 6);
  EXACT(hipCrealf(hipCmulf(a, b)), 11);
  EXACT(hipCimagf(hipCmulf(a, b)), -2);
  EXACT(hipCimagf(hipConjf(a)), -4);
  EXACT(hipCimagf(hipCfmaf(a, b, a)), 2);
  CLOSE(hipCrealf(hipCdivf(a, b)), -1, 1e-6);
  CLOSE(hipCimagf(hipCdivf(a, b)), 2, 1e-6);
  CLOSE(hipCabsf(a), 5, 1e-6);
  const hipDoubleComplex c = make_hipDoubleComplex(0.1, 2);
  EXACT(hipCreal(hipCadd(c, hipComplexFloatToDouble(a))), 3.1);
  EXACT(hipCrealf(hipComplexDoubleToFloat(c)), 0.1F);
  CLOSE(hipCimag(hipCmul(c, c)), 0.4, 1e-15);
#ifndef __HIP__  // AMD's version overflows.
  const hipFloatComplex huge = make_hipFloatComplex(3e30F, 4e30F);
  CLOSE(hipCrealf(hipCdivf(huge, huge)), 1, 1e-6);
  CLOSE(hipCabsf(huge), 5e30, 1e-6);
#endif
}

TEST_F(Vectors, ComplexNumbers) {
  check(complex_numbers);
}

}  // namespace
