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
  Box(const Permutation& of, const LookupTuning& tuning) {
    int sides[most_axes + 1];  // How much of each axis a tile could hold.
    std::fill_n(sides, of.rank, 1);
    int volume = 1;
    // Takes axes until the run is long enough or the tile is full. Returns how many it took.
    const auto grow = [&](const auto& axes, int longest) {
      for (int k = 0, run = 1;; run *= sides[axes[k++].out_place]) {
        if (k == of.rank || run > longest) return k;
        int& side = sides[axes[k].out_place];
        const int others = volume / side;
        side = std::max(side, at_most(std::min(longest / run, tuning.volume / others), axes[k].length));
        volume = others * side;
        if (side < axes[k].length) return side > 1 ? k + 1 : k;
      }
    };
    in_axes = grow(of.in, tuning.in_run);
    out_axes = grow(of.out, tuning.table_size);
    if (2 * volume <= tuning.volume) in_axes = grow(of.in, tuning.volume);

    for (int k = 0; k < out_axes; ++k) {
      if (of.out[k].in_place >= in_axes) continue;
      stacked = sides[k] < of.out[k].length;
      in_cell = std::max(in_cell, of.out[k].in_place + (stacked ? 0 : 1));
      out_cell = k + (stacked ? 0 : 1);
    }
    if (stacked) in_cell = in_axes - 1;

    // Longer rows and columns leave fewer ragged tiles, so they share out the axes that are left.
    while (!stacked) {
      const Permutation::Axis &row = of.out[out_axes], &col = of.in[in_axes];
      const bool to_rows = row.length > 1 && row.in_place >= in_axes &&
                           row.out_stride < tuning.out_goal &&
                           2 * of.out[out_cell].out_stride <= tuning.table_size;
      const bool to_cols = col.length > 1 && col.out_place >= out_axes && col.in_stride < tuning.in_goal;
      if (!to_rows && !to_cols) return;
      ++(to_rows && (!to_cols || row.out_stride <= tuning.bias * col.in_stride) ? out_axes : in_axes);
    }
  }

  int in_axes, out_axes;          // How many the runs go through.
  int in_cell = 0, out_cell = 0;  // How many of those belong to the cell.
  // The last axis in common is too long for a cell. It makes the rows of a single column instead,
  // and the input's runs go down that column, as the output's do.
  bool stacked = false;
};

}  // namespace dynamic_shared::detail
