// The cases that the benchmark runs.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "case.hpp"

inline std::vector<Case> suite() {
  // clang-format off
  return {
      // Aligned.
      {4, {4096, 4096}}, {4, {8192, 8192}}, {4, {16384, 16384}}, {4, {32768, 32768}},
      {4, {1048576, 64}}, {4, {64, 1048576}}, {1, {16384, 16384}}, {2, {16384, 16384}},
      {8, {16384, 16384}}, {16, {8192, 8192}},
      // Ragged.
      {4, {10000, 10000}}, {4, {10001, 10001}}, {4, {8191, 8193}}, {4, {8192, 8192}, 1},
      {4, {50257, 768}}, {4, {768, 50257}}, {1, {16383, 16385}}, {1, {46341, 46341}},
      {2, {16383, 16385}}, {8, {16383, 16385}}, {16, {8191, 8193}},
      // Narrow.
      {4, {16777216, 3}}, {4, {3, 16777216}}, {4, {4000037, 17}}, {4, {17, 4000037}},
      {1, {33554432, 3}}, {2, {3, 33554432}}, {16, {4194304, 3}},
      // Feature maps, tokens, images and stacks of small matrices.
      batched(4, 256, {64, 3136}), batched(4, 256, {3136, 64}), batched(2, 256, {256, 3136}),
      batched(2, 512, {2048, 128}), batched(4, 16384, {64, 64}), batched(2, 1024, {2048, 49}),
      batched(4, 512, {49, 2048}), batched(2, 1024, {197, 768}), batched(4, 64, {1001, 1023}),
      batched(1, 64, {2073600, 3}), batched(1, 64, {3, 2073600}), batched(4, 512, {3, 50176}),
      batched(4, 200000, {17, 19}), batched(4, 4000000, {4, 4}), batched(8, 4000000, {3, 3}),
      batched(1, 20000000, {3, 3}),
      // Attention heads, and pixels of 12, 6 and 3 bytes.
      batched(2, 32, {2048, 32}, 128), batched(2, 1024, {197, 12}, 64),
      batched(4, 1, {5000, 6000}, 3), batched(2, 8, {2160, 3840}, 3),
      batched(1, 16, {2160, 3840}, 3),
      // Planes into padded pixels, and other outputs with gaps.
      with_gaps(1, {3, 66000000}, 4), with_gaps(4, {3, 16777216}, 4),
      with_gaps(4, {17, 4000037}, 32), with_gaps(2, {30, 4000000}, 32),
      with_gaps(4, {60, 1000000}, 64),
      in_place(1, 16384), in_place(2, 14336), in_place(4, 12288),
      in_place(1, 20001), in_place(2, 14001), in_place(4, 10001), in_place(8, 7001),
      // Small.
      {4, {1024, 1024}}, {4, {1000, 1000}}, {4, {1023, 1001}}, {4, {500, 300}}, {4, {100, 1000}},
      {4, {64, 64}}, {8, {1024, 1024}}, {8, {333, 777}},
  };
  // clang-format on
}

// Cases of 128 to 256 MiB. Sides are spread evenly over the orders of magnitude, and a quarter of
// the shapes are aligned.
class Sweep {
 public:
  explicit Sweep(std::uint32_t seed) : random_(seed) {}

  std::vector<Case> cases() {
    std::vector<Case> cases;
    const auto add = [&](int count, Case (Sweep::*make)(int)) {
      for (int i = 0; i < count; ++i) {
        bytes_ = std::size_t{1} << random_() % 5;
        elements_ = (1 + fraction()) * (128 << 20) / static_cast<double>(bytes_);
        multiple_ = i % 4 == 0 ? 128 / bytes_ : 1;
        cases.push_back((this->*make)(i));
      }
    };
    add(200, &Sweep::matrix);
    add(100, &Sweep::batch);
    add(60, &Sweep::swap);
    add(20, &Sweep::square);
    add(20, &Sweep::few_rows);
    return cases;
  }

 private:
  double fraction() { return static_cast<double>(random_()) / 4294967296.0; }
  [[nodiscard]] std::size_t rounded(double side) const {
    return (static_cast<std::size_t>(side) / multiple_ + 1) * multiple_;
  }
  std::size_t side_up_to(double most) { return rounded(2 * std::pow(most / 2, fraction())); }
  [[nodiscard]] double share(std::size_t count) const {
    return elements_ / static_cast<double>(count);
  }

  // A quarter start off their allocation's start.
  Case matrix(int i) {
    const std::size_t short_side = rounded(std::pow(elements_, fraction() / 2));
    const Shape tall{rounded(share(short_side)), short_side};
    return {bytes_, random_() % 2 == 0 ? tall : tall.transposed(),
            i % 4 == 1 ? 1 + random_() % 15 : 0};
  }

  Case batch_with(std::size_t inner) {
    const double longest = std::sqrt(share(4 * inner));
    const Shape shape{side_up_to(longest), side_up_to(longest)};
    return batched(bytes_, static_cast<std::size_t>(share(shape.elements() * inner)) + 1, shape,
                   inner);
  }
  Case batch(int /*i*/) { return batch_with(1); }
  Case swap(int /*i*/) { return batch_with(side_up_to(256)); }
  Case square(int /*i*/) { return in_place(bytes_, rounded(std::sqrt(elements_))); }

  // Up to a quarter of each output row is a gap.
  Case few_rows(int /*i*/) {
    const std::size_t out_ld = std::size_t{4} << random_() % 4;
    const std::size_t rows = out_ld - 1 - random_() % (out_ld / 4);
    return with_gaps(bytes_, {rows, rounded(share(rows))}, out_ld);
  }

  std::mt19937 random_;  // Its numbers, unlike a distribution's, are the same everywhere.
  std::size_t bytes_ = 1, multiple_ = 1;
  double elements_ = 0;
};
