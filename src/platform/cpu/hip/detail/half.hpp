// The two 16-bit formats, half and bfloat16, and pairs of them. Functions take them by value, so
// that each is loaded or stored in one access.
#pragma once

#include <cstdint>
#include <type_traits>

#include <hip/detail/half_arithmetic.hpp>
#include <hip/detail/half_comparisons.hpp>
#include <hip/detail/half_format.hpp>

namespace hip_cpu {

template <typename Format>
struct Half;
template <typename Format>
struct HalfPair;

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
struct Half : HalfOperators<Half<Format>>,
              HalfArithmetic<Half<Format>>,
              HalfComparisons<Half<Format>> {
  Half() = default;
  constexpr Half(RawHalf<Format> raw) : bits(raw.x) {}

  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Half(Number value) : Half(rounded(Rounding::rn, value)) {}

  template <typename Other>
  explicit Half(Half<Other> other) : Half(static_cast<float>(other)) {}

  template <typename Number>
  static Half rounded(Rounding rounding, Number value) {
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
struct alignas(4) HalfPair : HalfOperators<HalfPair<Format>>,
                             PairArithmetic<HalfPair<Format>>,
                             PairComparisons<HalfPair<Format>> {
  HalfPair() = default;
  constexpr HalfPair(Half<Format> low, Half<Format> high) : x(low), y(high) {}
  constexpr HalfPair(RawHalfPair<Format> raw)
      : x(RawHalf<Format>{raw.x}), y(RawHalf<Format>{raw.y}) {}
  constexpr operator RawHalfPair<Format>() const { return {x.bits, y.bits}; }

  Half<Format> x, y;
};

}  // namespace hip_cpu
