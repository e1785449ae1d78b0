// bfloat16, which has a float's range and eight bits of precision, and its pair.
#pragma once

#include <hip/hip_fp16.h>

HIP_CPU_KERNEL_CODE_BEGIN

struct __nv_bfloat16 : hip_cpu::Half<hip_cpu::Bfloat16> {
  using Half::Half;
  __nv_bfloat16() = default;
};
struct __nv_bfloat162 : hip_cpu::HalfPair<hip_cpu::Bfloat16> {
  using HalfPair::HalfPair;
  __nv_bfloat162() = default;
};
using __hip_bfloat16 = __nv_bfloat16;
using __hip_bfloat162 = __nv_bfloat162;
using __hip_bfloat16_raw = hip_cpu::RawHalf<hip_cpu::Bfloat16>;
using __hip_bfloat162_raw = hip_cpu::RawHalfPair<hip_cpu::Bfloat16>;

// CUDA's spellings.
using __nv_bfloat16_raw = __hip_bfloat16_raw;
using __nv_bfloat162_raw = __hip_bfloat162_raw;
using nv_bfloat16 = __hip_bfloat16;
using nv_bfloat162 = __hip_bfloat162;

HIP_CPU_HALF_CONVERSIONS(bfloat16, __hip_bfloat16, __hip_bfloat162)

HIP_CPU_KERNEL_CODE_END

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
