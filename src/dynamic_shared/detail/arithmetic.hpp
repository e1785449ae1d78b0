// Rounding and division, for cutting a matrix into tiles and for finding one's place in them.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdint>

namespace dynamic_shared::detail {

template <typename Count, typename Size>
constexpr auto divide_up(Count count, Size divisor) {
  return (count + divisor - 1) / divisor;
}

constexpr int round_up(int count, int multiple) {
  return divide_up(count, multiple) * multiple;
}

constexpr int at_most(int most, std::int64_t count) {
  return count < most ? static_cast<int>(count) : most;
}

// The largest power of two that divides `number`, up to `most`, which is one too.
constexpr int power_of_two_in(std::uint64_t number, int most) {
  return static_cast<int>((number | most) & -(number | most));
}

// The fewest pieces of `size` that fill a whole number of `boundary`, a power of two.
constexpr int count_to_fill(int boundary, std::uint64_t size) {
  return boundary / power_of_two_in(size, boundary);
}

// The multiple of `multiple` that cuts `length` most evenly, without passing `most` if possible.
inline int even_side(std::int64_t length, int most, int multiple) {
  const std::int64_t tiles = divide_up(length, std::max(most / multiple, 1) * multiple);
  return round_up(static_cast<int>(divide_up(length, tiles)), multiple);
}

// A GPU has no instruction that divides, so these two multiply by an inverse from the host.

// Exact while dividend x divisor stays below 2^31, as it does inside a tile.
struct Divisor {
  explicit Divisor(int divisor) : value(divisor), inverse((1U << 31) / divisor + 1) {}
  [[nodiscard]] __device__ int divide(int dividend) const {
    return static_cast<int>(std::uint64_t{2U * dividend} * inverse >> 32);
  }
  int value;
  unsigned inverse;
};

// Exact while both stay below 2^31, for one instruction more.
struct WideDivisor {
  explicit WideDivisor(std::int64_t divisor)
      : value(static_cast<unsigned>(divisor)),
        shift(63 - __builtin_clzll(2 * divisor - 1)),
        inverse(static_cast<unsigned>(divide_up(std::int64_t{1} << (31 + shift), divisor))) {}

  // Takes the lowest digit, in this base, off `number`.
  __device__ unsigned take_digit(unsigned& number) const {
    const unsigned whole = number;
    number = static_cast<unsigned>(std::uint64_t{2U * whole} * inverse >> 32) >> shift;
    return whole - number * value;
  }
  unsigned value;
  int shift;
  unsigned inverse;
};

struct Offsets {
  std::int64_t in, out;
};

// Reads a number as one reads a clock, with a digit for each of some axes, and adds up the steps
// that the digits stand for. The highest digit has no limit.
template <int capacity>
struct Counter {
  void add(std::int64_t base, Offsets step) {
    if (base == 1) return;
    if (size > 0) digits[size - 1].inverse = UINT64_MAX / digits[size - 1].base + 1;
    digits[size++] = {0, static_cast<unsigned>(base), step};
    count *= base;
  }

  // Exact while the number times any base but the highest stays below 2^64.
  [[nodiscard]] __host__ __device__ Offsets at(std::int64_t number) const {
    Offsets sum{};
    for (int k = 0;; ++k) {
      const auto& [inverse, base, step] = digits[k];
      if (inverse == 0) return {sum.in + number * step.in, sum.out + number * step.out};
      const auto higher =
          static_cast<std::int64_t>(__uint128_t{inverse} * std::uint64_t(number) >> 64);
      const auto digit = static_cast<unsigned>(number - higher * base);
      sum = {sum.in + digit * step.in, sum.out + digit * step.out};
      number = higher;
    }
  }

  std::int64_t count = 1;
  int size = 0;
  struct {
    std::uint64_t inverse;  // 0 for the highest.
    unsigned base;
    Offsets step;
  } digits[capacity] = {};
};

}  // namespace dynamic_shared::detail
