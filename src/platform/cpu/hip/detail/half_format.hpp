// The bits of a 16-bit floating-point number: a sign, then the exponent, then the fraction.
#pragma once

#include <cstdint>

#include <hip/detail/intrinsics_rounding.hpp>

namespace hip_cpu {

template <int fraction_bits>
struct HalfFormat {
  static constexpr int digits = fraction_bits + 1;
  static constexpr int sign = 0x8000;
  static constexpr int not_a_number = 0x7fff;  // The one NaN that a GPU produces.
  static constexpr int infinity = not_a_number >> fraction_bits << fraction_bits;
  static constexpr int least_exponent = 2 - (1 << (14 - fraction_bits));

  template <typename Real>
  static std::uint16_t encode(Rounding rounding, Real value) {
    if (isnan(value)) return not_a_number;
    const bool negative = signbit(value);
    int bits = infinity;
    if (isfinite(value)) {
      const int exponent = ilogb(fmax(fabs(value), scalbn(Real{1}, least_exponent)));
      const Real steps = round_to_whole(rounding, scalbn(value, fraction_bits - exponent));
      // The steps' leading one carries into the exponent, which sets subnormals apart.
      bits = ((exponent - least_exponent) << fraction_bits) + static_cast<int>(fabs(steps));
      const bool inwards =
          rounding == Rounding::rz || rounding == (negative ? Rounding::ru : Rounding::rd);
      if (bits >= infinity) bits = inwards ? infinity - 1 : infinity;
    }
    return static_cast<std::uint16_t>(negative ? sign | bits : bits);
  }

  static float decode(std::uint16_t bits) {
    const int magnitude = bits & ~sign;
    if (magnitude > infinity) return NAN;
    const int field = magnitude >> fraction_bits;
    const int scale = field == 0 ? 0 : field - 1;
    const auto steps = static_cast<float>(magnitude - (scale << fraction_bits));
    const float value =
        magnitude == infinity ? INFINITY : scalbnf(steps, scale + least_exponent - fraction_bits);
    return (bits & sign) != 0 ? -value : value;
  }
};

using Binary16 = HalfFormat<10>;
using Bfloat16 = HalfFormat<7>;

}  // namespace hip_cpu
