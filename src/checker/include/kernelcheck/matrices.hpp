// What cuBLAS's and hipBLAS's calls are made of. Each access belongs to the stream that last got
// work.
#pragma once

#include <cstdint>
#include <vector>

#include <kernelcheck/instructions.hpp>

namespace kernelcheck {

// It lies column by column. Its values are those of its transpose, if it is `transposed`.
struct Matrix {
  const char* name;
  const void* start;
  Number type;
  std::int64_t rows, columns, stride;
  bool transposed = false;
};

// A finding is made, and false returned, if it does not lie in one allocation.
bool is_in_bounds(const Matrix& matrix, bool writes);
// Both take the values column by column, with no gaps.
std::vector<double> read_matrix(const Matrix& matrix);
void write_matrix(const Matrix& matrix, const std::vector<double>& values);
std::vector<double> product_of(const Matrix& a, const Matrix& b);

}  // namespace kernelcheck
