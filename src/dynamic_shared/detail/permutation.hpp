// The arguments of permute, reduced to the fewest axes that mean the same.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "request.hpp"

namespace dynamic_shared::detail {

constexpr int most_axes = 32;

inline bool is_permutation(int rank, const std::size_t* shape, const int* axes) {
  bool valid = rank == 0 || (rank > 0 && rank <= most_axes && shape != nullptr && axes != nullptr);
  for (int k = 0; valid && k < rank; ++k) valid = std::count(axes, axes + rank, k) == 1;
  return valid;
}

// The axes in each array's order, innermost first. Axis 0 is the element: the units that stay
// together. No other has length 1, and no two are neighbours in both arrays.
struct Permutation {
  // For valid arguments. `copy` has the same two arrays, each as a list of the caller's elements.
  Permutation(const Request& copy, int given_rank, const std::size_t* shape, const int* axes)
      : matrices(copy) {
    std::int64_t strides[most_axes];
    auto bytes = static_cast<std::int64_t>(copy.element_bytes);
    out[0] = {bytes, 1, 1};
    for (int k = given_rank - 1; k >= 0; --k) strides[k] = std::exchange(bytes, bytes * shape[k]);
    for (int k = given_rank - 1; k >= 0; --k) {
      const auto length = static_cast<std::int64_t>(shape[axes[k]]);
      Axis& inner = out[rank - 1];
      if (length == 1 || strides[axes[k]] == inner.length * inner.in_stride) {
        inner.length *= length;
      } else {
        out[rank++] = {length, strides[axes[k]], inner.length * inner.out_stride};
      }
    }
    out[rank] = {1, bytes, bytes};

    // From bytes to units.
    if (rank > 1) matrices.element_bytes = out[0].length;
    const auto unit = static_cast<std::int64_t>(matrices.unit_bytes());
    size = bytes / unit;
    in[0] = out[0] = {out[0].length / unit, 1, 1};
    for (int k = 1; k <= rank; ++k) {
      const auto inside = [&](const Axis& axis) { return axis.in_stride < out[k].in_stride; };
      const int place = 1 + static_cast<int>(std::count_if(out + 1, out + rank, inside));
      in[place] = {out[k].length, out[k].in_stride / unit, out[k].out_stride / unit, place, k};
    }
    for (int k = 1; k <= rank; ++k) out[in[k].out_place] = in[k];
    if (rank == 1) return;

    const Axis &row = out[1], &col = in[1], &matrix = out[col.out_place == 2 ? 3 : 2];
    const auto count = [&](std::int64_t units) -> std::size_t { return units / out[0].length; };
    matrices.out = {copy.out.data, count(col.out_stride), count(matrix.out_stride)};
    matrices.in = {copy.in.data, count(row.in_stride), count(matrix.in_stride)};
    matrices.batch = matrix.length, matrices.rows = row.length, matrices.cols = col.length;
  }

  struct Axis {
    [[nodiscard]] Offsets strides() const { return {in_stride, out_stride}; }
    std::int64_t length = 1, in_stride = 0, out_stride = 0;
    int in_place = 0, out_place = 0;  // Its index in `in` and in `out`.
  };
  // After the last axis comes one of length 1, whose strides are `size`, that of the array.
  Axis in[most_axes + 2], out[most_axes + 2];
  int rank = 1;
  std::int64_t size;
  Request matrices;  // The innermost axis of each array and one more, as a batch of transposes.
};

}  // namespace dynamic_shared::detail
