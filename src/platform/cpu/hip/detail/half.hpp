// The two 16-bit formats, half and bfloat16, and pairs of them. Functions take them by value, so
// that each is loaded or stored in one access.
#pragma once

#include <cstdint>
#include <type_traits>

#include <hip/detail/half_arithmetic.hpp>
#include <hip/detail/half_comparisons.hpp>
#include <hip/detail/half_format.hpp>

// Libraries declare these as structs, so they cannot be aliases. Each derives from a template
// below.
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;

namespace hip_cpu {

template <typename Format>
using HalfOf = std::conditional_t<std::is_same_v<Format, Binary16>, __half, __nv_bfloat16>;
template <typename Format>
using PairOf = std::conditional_t<std::is_same_v<Format, Binary16>, __half2, __nv_bfloat162>;

template <typename Format>
struct RawHalf {
  std::uint16_t x;
};

template <typename Format>
struct alignas(4) RawHalfPair {
  std::uint16_t x, y;
};

// The bases hold no data: they bring the functions that a call finds through its arguments.
template <typename Format>
struct Half : HalfOperators<HalfOf<Format>>,
              HalfArithmetic<HalfOf<Format>>,
              HalfComparisons<HalfOf<Format>> {
  Half() = default;
  constexpr Half(RawHalf<Format> raw) : bits(raw.x) {}

  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Half(Number value) : bits(rounded(Rounding::rn, value).bits) {}

  template <typename Other>
  explicit Half(Half<Other> other) : Half(static_cast<float>(other)) {}

  template <typename Number>
  static HalfOf<Format> rounded(Rounding rounding, Number value) {
    if constexpr (std::is_integral_v<Number>) {
      return rounded(rounding, round_to_real<double, Format::digits>(rounding, value));
    } else {
      return RawHalf<Format>{Format::encode(rounding, value)};
    }
  }

  operator float() const { return Format::decode(bits); }
  constexpr operator RawHalf<Format>() const { return {bits}; }

  // Saturates, which a cast of the float would not.
  template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer> &&
                                                          !std::is_same_v<Integer, bool>>>
  explicit operator Integer() const {
    return round_to_integer<Integer>(Rounding::rz, Format::decode(bits));
  }

  std::uint16_t bits;
};

template <typename Format>
struct alignas(4) HalfPair : HalfOperators<PairOf<Format>>,
                             PairArithmetic<PairOf<Format>>,
                             PairComparisons<PairOf<Format>> {
  HalfPair() = default;
  constexpr HalfPair(HalfOf<Format> low, HalfOf<Format> high) : x(low), y(high) {}
  constexpr HalfPair(RawHalfPair<Format> raw)
      : x(RawHalf<Format>{raw.x}), y(RawHalf<Format>{raw.y}) {}
  constexpr operator RawHalfPair<Format>() const { return {x.bits, y.bits}; }

  HalfOf<Format> x, y;
};

}  // namespace hip_cpu
