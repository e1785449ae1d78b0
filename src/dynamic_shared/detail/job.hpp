// A batch of transposes, as the kernels see it. Addresses count in units. An element is one unit,
// unless it is `split` into several.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "arithmetic.hpp"

namespace dynamic_shared::detail {

// The input or the output.
template <typename Unit>
struct Matrices {
  Unit* data;
  std::int64_t ld;      // From each row to the next.
  std::int64_t stride;  // From each matrix to the next; 0 if there is one.

  [[nodiscard]] __device__ std::int64_t row_start(std::int64_t matrix, std::int64_t row) const {
    return matrix * stride + row * ld;
  }

  // The furthest past a multiple of `boundary` units that any row can start, or any piece of a row
  // that is cut every `cut` units.
  [[nodiscard]] int worst_misalignment(int boundary, std::int64_t cut = 0) const {
    const int step = power_of_two_in(ld | stride | cut, boundary);
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    return boundary - step + static_cast<int>(address / sizeof(Unit) % step);
  }

  [[nodiscard]] bool rows_start_on(int bytes, std::int64_t cut = 0) const {
    return worst_misalignment(bytes / int{sizeof(Unit)}, cut) == 0;
  }
};

template <typename Unit, bool split>
struct Job {
  Matrices<Unit> out;
  Matrices<const Unit> in;
  std::int64_t batch, rows, cols;  // Of the input, in elements.
  std::int64_t units_per_element;
  bool interleaved;  // The output lies in the input's gaps, so those must not be read.

  // For elements that fit a tile. Without `split`, the compiler sees a constant.
  [[nodiscard]] __host__ __device__ int parts() const {
    return split ? static_cast<int>(units_per_element) : 1;
  }
  [[nodiscard]] std::int64_t element_bytes() const { return units_per_element * sizeof(Unit); }
  [[nodiscard]] std::int64_t matrix_bytes() const { return rows * cols * element_bytes(); }
};

}  // namespace dynamic_shared::detail
