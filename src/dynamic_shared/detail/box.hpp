// Sees any permutation as a batch of matrices. docs/library.md works through an example.
#pragma once

#include <algorithm>

#include "permutation.hpp"
#include "tuning.hpp"

namespace dynamic_shared::detail {

// A tile's runs go through the innermost axes of each array. The cell reaches as far as those have
// any axis in common, and a tile holds only whole cells. Beyond the cell, the input's axes make the
// columns and the output's make the rows. All other axes make the batch.
struct Box {
  Box(const Permutation& of, const LookupTuning& tuning, int least_in_run) {
    const int most = tuning.volume(least_in_run);
    int sides[most_axes + 1];  // How much of each axis a tile could hold.
    std::fill_n(sides, of.rank, 1);
    int volume = 1;
    // Takes axes until the run is long enough or the tile is full. Returns how many it took.
    const auto grow = [&](const Permutation::Axis* axes, int longest) {
      for (int k = 0, run = 1;; run *= sides[axes[k++].out_place]) {
        if (k == of.rank || run > longest) return k;
        int& side = sides[axes[k].out_place];
        const int others = volume / side;
        const int room = std::min(longest / run, most / others);
        side = std::max(side, at_most(room, axes[k].length));
        volume = others * side;
        if (side < axes[k].length) return side > 1 ? k + 1 : k;
      }
    };
    in_axes = grow(of.in, least_in_run);
    out_axes = grow(of.out, tuning.longest_period);
    if (2 * volume <= most) in_axes = grow(of.in, most);

    const Permutation::Axis& last = of.out[out_axes - 1];
    tall = last.in_place < in_axes && sides[last.out_place] < last.length;
    for (int k = 0; k < out_axes; ++k) {
      if (of.out[k].in_place >= in_axes) continue;
      in_cell = std::max(in_cell, of.out[k].in_place + (tall ? 0 : 1));
      out_cell = k + (tall ? 0 : 1);
    }
    if (tall) return;

    // Longer rows and columns leave fewer ragged tiles, so they take what axes are free.
    const bool room_for_rows = of.out[out_cell].out_stride <= tuning.longest_out_run;
    while (room_for_rows && out_axes < of.rank && of.out[out_axes].in_place >= in_axes &&
           of.out[out_axes].out_stride < tuning.out_goal) {
      ++out_axes;
    }
    while (in_axes < of.rank && of.in[in_axes].out_place >= out_axes &&
           of.in[in_axes].in_stride < tuning.in_goal) {
      ++in_axes;
    }
  }

  [[nodiscard]] bool in_input(const Permutation::Axis& axis) const {
    return axis.in_place < in_axes;
  }
  [[nodiscard]] bool in_output(const Permutation::Axis& axis) const {
    return axis.out_place < out_axes;
  }

  int in_axes, out_axes;          // How many the runs go through.
  int in_cell = 0, out_cell = 0;  // How many of those belong to the cell.
  // The last axis in common is too long for a cell. It makes the rows of a single column instead,
  // and the input's runs go down that column, as the output's do.
  bool tall;
};

}  // namespace dynamic_shared::detail
