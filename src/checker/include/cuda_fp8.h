// CUDA's two 8-bit floats, alone and in twos and fours. They only convert.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

HIP_CPU_KERNEL_CODE_BEGIN

// E4M3 has no infinity: its last code but one is 448, and its last is NaN.
inline __nv_fp8_storage_t __nv_cvt_double_to_fp8(double value, __nv_saturation_t saturation,
                                                 __nv_fp8_interpretation_t kind) {
  const int fraction_bits = kind == __NV_E4M3 ? 3 : 2,
            least_exponent = kind == __NV_E4M3 ? -6 : -14,
            largest = kind == __NV_E4M3 ? 0x7E : 0x7B;
  if (isnan(value)) return 0x7F;
  const double size = fmin(fabs(value), 1e6);
  const int exponent = ilogb(fmax(size, scalbn(1.0, least_exponent)));
  const int bits = ((exponent - least_exponent) << fraction_bits) +
                   int(rint(scalbn(size, fraction_bits - exponent)));
  return __nv_fp8_storage_t((signbit(value) ? 0x80 : 0) |
                            min(bits, saturation == __NV_SATFINITE ? largest : largest + 1));
}
inline __nv_fp8_storage_t __nv_cvt_float_to_fp8(float value, __nv_saturation_t saturation,
                                                __nv_fp8_interpretation_t kind) {
  return __nv_cvt_double_to_fp8(value, saturation, kind);
}
inline __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw value, __nv_saturation_t saturation,
                                                  __nv_fp8_interpretation_t kind) {
  return __nv_cvt_float_to_fp8(__half(value), saturation, kind);
}
inline __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw value,
                                                      __nv_saturation_t saturation,
                                                      __nv_fp8_interpretation_t kind) {
  return __nv_cvt_float_to_fp8(__nv_bfloat16(value), saturation, kind);
}
inline __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 pair, __nv_saturation_t saturation,
                                                     __nv_fp8_interpretation_t kind) {
  return __nv_fp8x2_storage_t(__nv_cvt_float_to_fp8(pair.y, saturation, kind) << 8 |
                              __nv_cvt_float_to_fp8(pair.x, saturation, kind));
}

// E5M2 is a half's upper byte. E4M3's bits, moved into a half, are 256 times too small.
inline __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits, __nv_fp8_interpretation_t kind) {
  if (kind == __NV_E5M2) return __half(float(__ushort_as_half(bits << 8)));
  return __half((bits & 0x7F) == 0x7F
                    ? NAN
                    : float(__ushort_as_half((bits & 0x80) << 8 | (bits & 0x7F) << 7)) * 256);
}
inline __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits,
                                              __nv_fp8_interpretation_t kind) {
  return {__nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t(bits), kind).x,
          __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t(bits >> 8), kind).x};
}

namespace kernelcheck {

template <__nv_fp8_interpretation_t kind>
struct Float8 {
  Float8() = default;
  template <typename Number, typename = std::enable_if_t<std::is_convertible_v<Number, double>>>
  explicit Float8(Number value) : __x(__nv_cvt_double_to_fp8(value, __NV_SATFINITE, kind)) {}

  template <typename Number, typename = std::enable_if_t<std::is_constructible_v<Number, __half>>>
  explicit operator Number() const {
    return Number(__half(__nv_cvt_fp8_to_halfraw(__x, kind)));
  }

  __nv_fp8_storage_t __x;
};

template <__nv_fp8_interpretation_t kind>
struct Float8x2 {
  Float8x2() = default;
  template <typename Pair>
  explicit Float8x2(Pair pair)
      : __x(__nv_cvt_float2_to_fp8x2({float(pair.x), float(pair.y)}, __NV_SATFINITE, kind)) {}

  explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, kind); }
  explicit operator float2() const { return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, kind)); }

  __nv_fp8x2_storage_t __x;
};

template <__nv_fp8_interpretation_t kind>
struct Float8x4 {
  Float8x4() = default;
  template <typename Pair>
  Float8x4(Pair low, Pair high)
      : __x(unsigned{Float8x2<kind>(high).__x} << 16 | Float8x2<kind>(low).__x) {}
  explicit Float8x4(float4 four) : Float8x4(float2{four.x, four.y}, float2{four.z, four.w}) {}

  explicit operator float4() const {
    const __half2 low = __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t(__x), kind),
                  high = __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t(__x >> 16), kind);
    return {low.x, low.y, high.x, high.y};
  }

  __nv_fp8x4_storage_t __x;
};

}  // namespace kernelcheck

HIP_CPU_KERNEL_CODE_END

using __nv_fp8_e4m3 = kernelcheck::Float8<__NV_E4M3>;
using __nv_fp8_e5m2 = kernelcheck::Float8<__NV_E5M2>;
using __nv_fp8x2_e4m3 = kernelcheck::Float8x2<__NV_E4M3>;
using __nv_fp8x2_e5m2 = kernelcheck::Float8x2<__NV_E5M2>;
using __nv_fp8x4_e4m3 = kernelcheck::Float8x4<__NV_E4M3>;
using __nv_fp8x4_e5m2 = kernelcheck::Float8x4<__NV_E5M2>;
