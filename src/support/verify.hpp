// The one verifier. It compares bits, because a NaN slips through a tolerance test.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "shape.hpp"

// 0, 1, 2, ... in reading order. Floats count exactly only up to 2^24, so the numbers start again
// just below it, at a prime, which no power-of-two indexing error is a multiple of.
template <typename T = float>
std::vector<T> numbered_matrix(Shape shape, std::size_t period = 16777213) {
  std::vector<T> matrix(shape.elements());
  for (std::size_t i = 0; i < matrix.size(); ++i) matrix[i] = static_cast<T>(i % period);
  return matrix;
}

template <typename T>
std::string describe(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) return std::to_string(value);
  std::string text = "bytes";
  for (std::size_t i = 0; i < sizeof value; ++i) {
    text += " " + std::to_string(reinterpret_cast<const unsigned char*>(&value)[i]);
  }
  return text;
}

struct Verdict {
  static constexpr std::size_t mismatches_shown = 5;

  std::size_t wrong = 0;
  std::map<std::size_t, std::string> first_mismatches;  // By index in the output.
  bool guards_intact = true;

  [[nodiscard]] bool passed() const { return wrong == 0 && guards_intact; }

  // One line per fault, and nothing for a pass.
  [[nodiscard]] std::string faults() const {
    std::string text;
    for (const auto& mismatch : first_mismatches) text += mismatch.second + "\n";
    if (wrong > 0) text += "wrong elements: " + std::to_string(wrong) + "\n";
    if (!guards_intact) text += "the kernel wrote outside its output\n";
    return text;
  }

  // Returns the exit status: never the count, since a shell reads 256 as 0.
  [[nodiscard]] int report() const {
    std::printf("%s%s\n", faults().c_str(), passed() ? "PASSED" : "FAILED");
    return passed() ? 0 : 1;
  }

  template <typename T>
  void add_mismatch(std::size_t index, Shape shape, const T& got, const T& expected) {
    ++wrong;
    if (first_mismatches.size() == mismatches_shown) {
      if (index > first_mismatches.rbegin()->first) return;
      first_mismatches.erase(std::prev(first_mismatches.end()));
    }
    first_mismatches[index] = "output row " + std::to_string(index / shape.cols) + ", column " +
                              std::to_string(index % shape.cols) + ": got " + describe(got) +
                              ", expected " + describe(expected);
  }
};

// Compares `out` with expected_at(row, col), in squares, so that a transposed read stays in cache.
template <typename T, typename ExpectedAt>
Verdict verify(const T* out, Shape shape, bool guards_intact, ExpectedAt expected_at) {
  constexpr std::size_t side = 32;
  Verdict verdict;
  verdict.guards_intact = guards_intact;
  if (shape.empty()) return verdict;
  for (std::size_t top = 0; top < shape.rows; top += side) {
    for (std::size_t left = 0; left < shape.cols; left += side) {
      for (std::size_t row = top; row < std::min(top + side, shape.rows); ++row) {
        for (std::size_t col = left; col < std::min(left + side, shape.cols); ++col) {
          const std::size_t index = row * shape.cols + col;
          const T expected = expected_at(row, col);
          // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): bits are what matter
          if (std::memcmp(out + index, &expected, sizeof(T)) != 0) {
            verdict.add_mismatch(index, shape, out[index], expected);
          }
        }
      }
    }
  }
  return verdict;
}

template <typename T>
Verdict compare_bits(const std::vector<T>& got, const std::vector<T>& expected, Shape shape,
                     bool guards_intact) {
  return verify(got.data(), shape, guards_intact,
                [&](std::size_t row, std::size_t col) { return expected[row * shape.cols + col]; });
}

// The CPU transposes each element as it is compared, so the host needs no third matrix.
template <typename T>
Verdict verify_transpose(const T* out, const T* in, Shape in_shape, bool guards_intact) {
  return verify(out, in_shape.transposed(), guards_intact,
                [&](std::size_t row, std::size_t col) { return in[col * in_shape.cols + row]; });
}
