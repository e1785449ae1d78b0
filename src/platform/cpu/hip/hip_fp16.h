// IEEE half precision: half, half2 and their functions.
#pragma once

#include <hip/detail/kernel_code.hpp>

HIP_CPU_KERNEL_CODE_BEGIN
#include <hip/detail/half.hpp>
#include <hip/detail/half_conversions.hpp>
#include <hip/detail/half_math.hpp>

struct __half : hip_cpu::Half<hip_cpu::Binary16> {
  using Half::Half;
  __half() = default;
};
struct __half2 : hip_cpu::HalfPair<hip_cpu::Binary16> {
  using HalfPair::HalfPair;
  __half2() = default;
};
using __half_raw = hip_cpu::RawHalf<hip_cpu::Binary16>;
using __half2_raw = hip_cpu::RawHalfPair<hip_cpu::Binary16>;
using half = __half;
using half2 = __half2;

HIP_CPU_HALF_CONVERSIONS(half, __half, __half2)

HIP_CPU_KERNEL_CODE_END

#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
