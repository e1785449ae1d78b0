// The arguments of permute, reduced to the fewest axes that mean the same.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "request.hpp"

namespace dynamic_shared::detail {

constexpr int most_axes = 32;

// The axes in each array's order, innermost first. Axis 0 is the element: the units that stay
// together. No other has length 1, and no two are neighbours in both arrays.
struct Permutation {
  // For valid arguments. `copy` has the same arrays, as matrices of one T to a row.
  Permutation(const Request& copy, int given_rank, const std::size_t* shape, const int* order) {
    std::int64_t strides[most_axes];
    auto bytes = static_cast<std::int64_t>(copy.element_bytes);
    out[0] = {bytes, 1, 1};
    for (int k = given_rank - 1; k >= 0; --k) strides[k] = std::exchange(bytes, bytes * shape[k]);
    for (int k = given_rank - 1; k >= 0; --k) {
      const auto length = static_cast<std::int64_t>(shape[order[k]]);
      Axis& inner = out[rank - 1];
      if (length == 1 || strides[order[k]] == inner.length * inner.in_stride) {
        inner.length *= length;
      } else {
        out[rank++] = {length, strides[order[k]], inner.length * inner.out_stride};
      }
    }
    out[rank] = {1, bytes, bytes};
    unit_bytes = power_of_two_in(copy.out.address() | copy.in.address() | out[0].length, 16);
    in[0] = out[0] = {out[0].length / unit_bytes, 1, 1};
    for (int k = 1; k <= rank; ++k) {
      out[k] = {out[k].length, out[k].in_stride / unit_bytes, out[k].out_stride / unit_bytes, 1, k};
    }
    for (int k = 1; k <= rank; ++k) {
      for (int i = 1; i < rank; ++i) out[k].in_place += out[i].in_stride < out[k].in_stride;
      in[out[k].in_place] = out[k];
    }
  }

  struct Axis {
    std::int64_t length = 1, in_stride = 0, out_stride = 0;  // In units.
    int in_place = 0, out_place = 0;                         // Its index in `in` and in `out`.
  };
  // After the last axis comes one of length 1, whose strides are the size of the array.
  std::array<Axis, most_axes + 2> in, out;
  int rank = 1;
  int unit_bytes;
};

}  // namespace dynamic_shared::detail
