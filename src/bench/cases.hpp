// The shapes that the benchmark runs.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "support/shape.hpp"

struct Case {
  std::size_t element_bytes;
  Shape shape;
  std::size_t offset = 0;  // Elements from the start of each allocation to its matrix.

  [[nodiscard]] std::size_t bytes() const { return shape.elements() * element_bytes; }
  [[nodiscard]] bool small() const { return bytes() <= (std::size_t{16} << 20); }

  [[nodiscard]] std::string kind() const {
    if (small()) return "small";
    if (shape.rows < 32 || shape.cols < 32) return "narrow";
    return (shape.rows | shape.cols | offset) * element_bytes % 128 == 0 ? "aligned" : "ragged";
  }
};

inline std::vector<Case> suite() {
  return {
      {4, {4096, 4096}},   {4, {8192, 8192}},    {4, {16384, 16384}}, {4, {32768, 32768}},
      {4, {1048576, 64}},  {4, {64, 1048576}},   {1, {16384, 16384}}, {2, {16384, 16384}},
      {8, {16384, 16384}}, {16, {8192, 8192}},   {4, {10000, 10000}}, {4, {10001, 10001}},
      {4, {8191, 8193}},   {4, {8192, 8192}, 1}, {4, {50257, 768}},   {4, {768, 50257}},
      {1, {16383, 16385}}, {2, {16383, 16385}},  {8, {16383, 16385}}, {16, {8191, 8193}},
      {4, {16777216, 3}},  {4, {3, 16777216}},   {4, {4000037, 17}},  {4, {17, 4000037}},
      {1, {33554432, 3}},  {2, {3, 33554432}},   {16, {4194304, 3}},  {4, {1024, 1024}},
      {4, {1000, 1000}},   {4, {1023, 1001}},    {4, {500, 300}},     {4, {100, 1000}},
      {4, {64, 64}},       {8, {1024, 1024}},    {8, {333, 777}},
  };
}

// 200 matrices of 128 to 256 MiB. The short side is spread evenly over the orders of magnitude; a
// quarter of the shapes are aligned, and a quarter start off their allocation's start.
inline std::vector<Case> sweep(std::uint32_t seed) {
  std::mt19937 random(seed);  // Its numbers, unlike a distribution's, are the same everywhere.
  const auto fraction = [&] { return static_cast<double>(random()) / 4294967296.0; };
  std::vector<Case> cases;
  for (int i = 0; i < 200; ++i) {
    const std::size_t element_bytes = std::size_t{1} << random() % 5;
    const double elements = (1 + fraction()) * (128 << 20) / static_cast<double>(element_bytes);
    const std::size_t multiple = i % 4 == 0 ? 128 / element_bytes : 1;
    const auto rounded = [multiple](double side) {
      return (static_cast<std::size_t>(side) / multiple + 1) * multiple;
    };
    const std::size_t short_side = rounded(std::pow(elements, fraction() / 2));
    const Shape tall{rounded(elements / static_cast<double>(short_side)), short_side};
    cases.push_back({element_bytes, random() % 2 == 0 ? tall : tall.transposed(),
                     i % 4 == 1 ? 1 + random() % 15 : 0});
  }
  return cases;
}
