// A matrix that a kernel is given: what it holds before the launch, and what it should afterwards.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <vector>

#include "scenes.hpp"
#include "support/costs.hpp"
#include "support/device_buffer.hpp"
#include "support/shape.hpp"

namespace judge {

// Quarters add up exactly in any order, yet do not survive in an int. Tenths need a double.
template <typename T>
T random_value(int choices) {
  const auto choice = static_cast<int>(lrand48() % choices);
  if constexpr (std::is_same_v<T, float>) return static_cast<float>(choice + 1) / 4;
  if constexpr (std::is_same_v<T, double>) return (choice + 1) / 10.0;
  if constexpr (std::is_same_v<T, char>) return static_cast<char>('a' + choice % 26);
  return static_cast<T>(choice);
}

template <typename T>
class Array {
 public:
  Array(const char* name, int rows, int cols)
      : name_(name),
        shape_{static_cast<size_t>(rows), static_cast<size_t>(cols)},
        device_((name_next_allocation(name), shape_.elements())) {
    fill_with_nans(device(), bytes());
    scenes.add_matrix(device(), rows, cols);
  }

  // Makes it an input, of random values moved up or down by `shift`. With one choice, an array of
  // integers is all zeros.
  void randomise(int choices = 400, T shift = 0) {
    before_.resize(shape_.elements());
    for (T& value : before_) value = static_cast<T>(random_value<T>(choices) + shift);
    HIP_CHECK(hipMemcpy(device(), before_.data(), bytes(), hipMemcpyHostToDevice));
  }

  // Makes it an output, which starts as zeros for the reference to fill in.
  T& expected(int row, int col) {
    if (expected_.empty()) expected_.resize(shape_.elements());
    return expected_[row * shape_.cols + col];
  }

  // For an output whose last digits depend on the order of the arithmetic.
  void allow_rounding() { rounded_ = true; }

  [[nodiscard]] T at(int row, int col) const { return before_[row * shape_.cols + col]; }
  [[nodiscard]] T* device() const { return device_.data(); }
  [[nodiscard]] size_t bytes() const { return sizeof(T) * shape_.elements(); }
  [[nodiscard]] size_t bytes_moved() const {
    return sizeof(T) * (before_.size() + expected_.size());
  }

  [[nodiscard]] bool is_right() const {
    return expected_.empty() || first_wrong(fetch(), 0) == expected_.size();
  }

  void show_size() const {
    std::printf("%-10sis %s: an allocation of %zu bytes\n", name_, shape_.text().c_str(), bytes());
  }

  void show_input() const {
    if (before_.empty() || shape_.rows > rows_shown || shape_.cols > cols_shown) return;
    for (size_t row = 0; row < shape_.rows; ++row) {
      std::printf("%-10s", row == 0 ? name_ : "");
      show_row(before_, row, 0);
      std::printf("\n");
    }
  }

  // Expected beside got, around the first wrong element.
  void show_difference() const {
    if (is_right()) return;
    const std::vector<T> got = fetch();
    const size_t first = first_wrong(got, 0);
    size_t wrong = 0;
    for (size_t i = first; i < got.size(); i = first_wrong(got, i + 1)) {
      Scenes::mark_wrong(device() + i, expected_[i]);
      ++wrong;
    }
    const size_t top = first / shape_.cols / rows_shown * rows_shown;
    const size_t left = first % shape_.cols / cols_shown * cols_shown;
    const int width = static_cast<int>(std::min(cols_shown, shape_.cols - left)) * 10;
    std::printf("wrong     %zu of the %zu elements of %s, first at index %zu", wrong, got.size(),
                name_, first);
    if (shape_.rows > 1) {
      std::printf(" (row %zu, column %zu)", first / shape_.cols, first % shape_.cols);
    }
    std::printf("; a * marks them\n%-10s%*s  |%*s\n", "from index", width, "expected", width,
                "got");
    for (size_t row = top; row < std::min(top + rows_shown, shape_.rows); ++row) {
      std::printf("%-10zu", row * shape_.cols + left);
      show_row(expected_, row, left);
      std::printf("  |");
      show_row(got, row, left, /*mark_wrong*/ true);
      std::printf("\n");
    }
  }

 private:
  static constexpr size_t rows_shown = 5, cols_shown = 5;

  [[nodiscard]] std::vector<T> fetch() const { return copy_to_host(device(), shape_.elements()); }

  // A NaN fails both tests.
  [[nodiscard]] bool matches(T got, T expected) const {
    if (!rounded_) return got == expected;
    const auto exact = static_cast<double>(expected);
    return std::fabs(static_cast<double>(got) - exact) <= 1e-3 * std::fabs(exact) + 1e-9;
  }

  [[nodiscard]] size_t first_wrong(const std::vector<T>& got, size_t i) const {
    while (i < got.size() && matches(got[i], expected_[i])) ++i;
    return i;
  }

  void show_row(const std::vector<T>& values, size_t row, size_t left,
                bool mark_wrong = false) const {
    for (size_t col = left; col < std::min(left + cols_shown, shape_.cols); ++col) {
      const T& value = values[row * shape_.cols + col];
      const auto* const bits = reinterpret_cast<const unsigned char*>(&value);
      if (std::count(bits, bits + sizeof value, poison_byte) == sizeof value) {
        std::printf("%9s", "unset");
      } else if (std::is_same_v<T, char> && value >= 'a' && value <= 'z') {
        std::printf("%9c", static_cast<char>(value));
      } else {
        std::printf(" %8.*g", rounded_ ? 4 : 10, static_cast<double>(value));
      }
      const bool wrong = mark_wrong && !matches(value, expected_[row * shape_.cols + col]);
      std::putchar(wrong ? '*' : ' ');
    }
  }

  const char* name_;
  Shape shape_;
  DeviceBuffer<T> device_;
  std::vector<T> before_, expected_;
  bool rounded_ = false;
};

}  // namespace judge
