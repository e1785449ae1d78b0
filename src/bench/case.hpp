// One call of the library: [batch][rows][cols][inner] elements become [batch][cols][rows][inner],
// or the axes of an array change places.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/shape.hpp"

// The arguments of permute. They are arrays, so that a kernel can take them.
struct Permuted {
  static constexpr int most_axes = 32;
  const char* kind = nullptr;  // None for a matrix.
  int rank = 0;
  std::size_t shape[most_axes] = {};
  int axes[most_axes] = {};

  template <typename Number>
  [[nodiscard]] std::string joined(const Number* numbers, const char* separator) const {
    std::string text;
    for (int k = 0; k < rank; ++k) text += (k > 0 ? separator : "") + std::to_string(numbers[k]);
    return text;
  }
};

struct Case {
  std::size_t element_bytes;
  Shape shape;
  std::size_t offset = 0;  // Elements from the start of each allocation to its first matrix.
  std::size_t batch = 1, inner = 1;
  std::size_t out_gap = 0;  // Elements after each row of the output.
  bool in_place = false;
  Permuted permuted = {};  // With this, `shape` is one row that holds the whole array.

  [[nodiscard]] bool permutes() const { return permuted.kind != nullptr; }
  [[nodiscard]] std::size_t out_ld() const { return shape.rows + out_gap; }
  [[nodiscard]] std::size_t bytes() const {
    return batch * shape.elements() * inner * element_bytes;
  }
  [[nodiscard]] std::size_t out_bytes() const { return bytes() / shape.rows * out_ld(); }
  [[nodiscard]] bool small() const { return bytes() <= (std::size_t{16} << 20); }

  [[nodiscard]] std::string kind() const {
    if (small()) return "small";
    if (permutes()) return permuted.kind;
    if (out_gap > 0) return "gaps";
    if (inner > 1) return "swap";
    const bool aligned = (shape.rows | shape.cols | offset) * element_bytes % 128 == 0;
    const std::string rows = aligned ? "aligned" : "ragged";
    if (in_place) return "in-place-" + rows;
    if (batch > 1) return "batch-" + rows;
    return shape.rows < 32 || shape.cols < 32 ? "narrow" : rows;
  }

  [[nodiscard]] std::string text() const {
    if (permutes()) {
      return permuted.joined(permuted.shape, ",") + " by " + permuted.joined(permuted.axes, ",");
    }
    std::string text = shape.text();
    if (batch > 1 || inner > 1) text = std::to_string(batch) + " x " + text;
    if (inner > 1) text += " x " + std::to_string(inner);
    if (out_gap > 0) text += ", out_ld " + std::to_string(out_ld());
    if (offset > 0) text += ", offset " + std::to_string(offset);
    return text;
  }
};

inline Case batched(std::size_t bytes, std::size_t batch, Shape shape, std::size_t inner = 1) {
  return {bytes, shape, 0, batch, inner};
}

inline Case with_gaps(std::size_t bytes, Shape shape, std::size_t out_ld) {
  return {bytes, shape, 0, 1, 1, out_ld - shape.rows};
}

inline Case in_place(std::size_t bytes, std::size_t side) {
  return {bytes, {side, side}, 0, 1, 1, 0, true};
}

inline Case permuted(const char* kind, std::size_t bytes, const std::vector<std::size_t>& shape,
                     const std::vector<int>& axes) {
  Case job{bytes, {1, 1}};
  job.permuted = {kind, static_cast<int>(shape.size())};
  for (std::size_t k = 0; k < shape.size(); ++k) {
    job.shape.cols *= shape[k];
    job.permuted.shape[k] = shape[k];
    job.permuted.axes[k] = axes[k];
  }
  return job;
}
