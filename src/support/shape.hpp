#pragma once

#include <cstddef>
#include <string>

// Of a row-major matrix: element (row, col) is at index row * cols + col.
struct Shape {
  std::size_t rows, cols;

  [[nodiscard]] std::size_t elements() const { return rows * cols; }
  [[nodiscard]] bool empty() const { return rows == 0 || cols == 0; }
  [[nodiscard]] Shape transposed() const { return {cols, rows}; }
  [[nodiscard]] std::string text() const {
    return std::to_string(rows) + " x " + std::to_string(cols);
  }
};
