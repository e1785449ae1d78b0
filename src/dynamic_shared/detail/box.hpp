// Sees any permutation as a batch of matrices. docs/library.md works through an example.
#pragma once

#include <algorithm>
#include <cstdint>

#include "permutation.hpp"
#include "tuning.hpp"

namespace dynamic_shared::detail {

// A tile's runs go through the innermost axes of each array. The cell reaches as far as those have
// any axis in common, and a tile holds only whole cells. Beyond the cell, the input's axes make the
// columns and the output's make the rows. All other axes make the batch.
struct Box {
  Box(const Permutation& of, const LookupTuning& tuning, int least_in_run) : size(of.size) {
    take_axes(of, tuning, least_in_run);
    in.whole = of.in[in.axes].in_stride;
    out.whole = of.out[out.axes].out_stride;
    in.length = static_cast<int>(of.in[in.cell_axes].in_stride);
    out.length = static_cast<int>(of.out[out.cell_axes].out_stride);
    rows = out.whole / out.length;
    cols = tall ? 1 : in.whole / in.length;
    for (int k = 0; k < of.rank; ++k) {
      const Permutation::Axis &row = of.out[k], &col = of.in[k];
      const Permutation::Axis& matrix = batch_by_input(in.whole * tuning.unit_bytes) ? col : row;
      const bool shared = row.in_place < in.axes;
      const Offsets step = shared ? Offsets{0, row.in_stride} : Offsets{in.starts.count, 0};
      if (k < out.cell_axes) places.add(row.length, step);
      if (k < out.axes && !shared) in.starts.add(row.length, row.strides());
      if (k < in.axes && col.out_place >= out.axes) out.starts.add(col.length, col.strides());
      const bool left_over = matrix.in_place >= in.axes && matrix.out_place >= out.axes;
      if (left_over) batch.add(matrix.length, matrix.strides());
    }
    in.count = static_cast<int>(in.starts.count / (tall ? 1 : rows));
    out.count = static_cast<int>(out.starts.count / cols);
    places.add(rows, tall ? Offsets{0, in.length} : Offsets{in.count, 0});
  }

  struct {
    int axes = 0, cell_axes = 0;  // That the runs go through, and those of them in the cell.
    int count, length;            // Of a cell's runs.
    std::int64_t whole;           // The length of a run through all the columns, or all the rows.
    Counter<16> starts;           // Of those whole runs.
  } in, out;
  std::int64_t size, rows, cols;
  // The last axis in common is too long for a cell. It makes the rows of a single column instead,
  // and the input's runs go down that column, as the output's do.
  bool tall;
  Counter<16> places;  // For a unit of an output run: the input run that holds it, and where.
  Counter<most_axes> batch;

 private:
  void take_axes(const Permutation& of, const LookupTuning& tuning, int least_in_run) {
    int sides[most_axes + 1];  // How much of each axis a tile could hold.
    std::fill_n(sides, of.rank, 1);
    const int most = tuning.volume(least_in_run);
    int volume = 1;
    // Takes axes until the run is long enough or the tile is full. Returns how many it took.
    const auto grow = [&](const Permutation::Axis* axes, int longest) {
      for (int k = 0, run = 1;; run *= sides[axes[k++].out_place]) {
        if (k == of.rank || run > longest) return k;
        int& side = sides[axes[k].out_place];
        const int others = volume / side;
        side = std::max(side, at_most(std::min(longest / run, most / others), axes[k].length));
        volume = others * side;
        if (side < axes[k].length) return side > 1 ? k + 1 : k;
      }
    };
    in.axes = grow(of.in, least_in_run);
    out.axes = grow(of.out, tuning.table_size);
    if (2 * volume <= most) in.axes = grow(of.in, most);

    for (int k = 0; k < out.axes; ++k) {
      if (of.out[k].in_place >= in.axes) continue;
      tall = sides[k] < of.out[k].length;
      in.cell_axes = tall ? in.axes - 1 : std::max(in.cell_axes, of.out[k].in_place + 1);
      out.cell_axes = tall ? k : k + 1;
    }
    if (tall) return;

    // Longer rows and columns leave fewer ragged tiles, so they take what axes are free.
    const bool room = 2 * of.out[out.cell_axes].out_stride <= tuning.table_size;  // For two rows.
    for (; out.axes < of.rank && of.out[out.axes].in_place >= in.axes; ++out.axes) {
      if (of.out[out.axes].out_stride >= tuning.out_goal || !room) break;
    }
    for (; in.axes < of.rank && of.in[in.axes].out_place >= out.axes; ++in.axes) {
      if (of.in[in.axes].in_stride >= tuning.in_goal) break;
    }
  }
};

}  // namespace dynamic_shared::detail
