// Plans the lookup kernel: the sides of its tile, and the counters that find its runs.
#pragma once

#include <algorithm>
#include <cstdint>

#include "box.hpp"
#include "lookup.hpp"

namespace dynamic_shared::detail {

// Tries each swizzle on a few of the gathers, and keeps the one with the fewest bank conflicts.
template <typename Unit>
Swizzle best_swizzle(const LookupPlan& plan, int samples, bool shifts) {
  constexpr int size = per_vector<Unit>;
  constexpr int banks = bank_bytes / sizeof(Word<Unit>);
  constexpr int least_shift = __builtin_ctz(banks);
  const int vectors = plan.out.vectors.value;
  int passes[6] = {};
  for (int sample = 0; sample < samples; ++sample) {
    int uses[6][banks] = {};
    for (int lane = 0; lane < banks; ++lane) {
      const int i = sample * banks + lane;
      const Offsets col = plan.out.starts.at(i / vectors * std::max(plan.reorder, 1));
      const auto [run, offset] = plan.places.at(i % vectors * size + sample * 5 % size + (shifts ? -col.out & (per_sector<Unit> - 1) : 0));
      const std::int64_t word = (run * plan.in.vectors.value * size + offset + col.in + (shifts ? plan.in.starts.at(run).in & (size - 1) : 0)) / Vector<Unit>::per_word;
      for (int k = 0; k < 6; ++k) ++uses[k][(word ^ word >> (least_shift + k)) % banks];
    }
    for (int k = 0; k < 6; ++k) passes[k] += *std::max_element(uses[k], uses[k] + banks);
  }
  return {least_shift + static_cast<int>(std::min_element(passes, passes + 6) - passes),
          (banks - 1) * Vector<Unit>::per_word};
}

// The most even side up to `most`. If that costs little, so many cells fill whole sectors.
template <typename Unit>
int side_for(std::int64_t length, int most, int cell_length) {
  int multiple = count_to_fill(per_sector<Unit>, cell_length);
  while (4 * (most % multiple) > most) multiple /= 2;
  return length <= most ? static_cast<int>(length) : even_side(length, most, multiple);
}

template <typename Unit>
Launch<Arrays<Unit>, LookupPlan> plan_lookup(Arrays<Unit> arrays, const Permutation& of,
                                             const LookupTuning& tuning) {
  constexpr int size = per_vector<Unit>;
  constexpr int sector = per_sector<Unit>;
  const Box box(of, tuning);
  const Matrices<const Unit> in{arrays.in, of.in[box.in_axes].in_stride, 0};
  const Matrices<Unit> out{arrays.out, of.out[box.out_axes].out_stride, 0};
  const auto in_length = static_cast<int>(of.in[box.in_cell].in_stride);
  const auto out_length = static_cast<int>(of.out[box.out_cell].out_stride);
  const std::int64_t rows = out.ld / out_length;
  const std::int64_t cols = box.stacked ? 1 : in.ld / in_length;

  // `places` finds a unit of an output run: which input run holds it, and how far along.
  Counter<16> in_starts, out_starts, places;
  Counter<32> batch;
  for (int k = 0; k < of.rank; ++k) {
    const Permutation::Axis &row = of.out[k], &col = of.in[k];
    const bool in_runs = row.in_place < box.in_axes;
    if (k < box.out_cell) places.add(row.length, {in_runs ? 0 : in_starts.count, in_runs ? row.in_stride : 0});
    if (k < box.out_axes && !in_runs) in_starts.add(row.length, {row.in_stride, 0});
    if (k >= box.out_axes && !in_runs) batch.add(row.length, {row.in_stride, row.out_stride});
    if (k < box.in_axes && col.out_place >= box.out_axes) out_starts.add(col.length, {col.in_stride, col.out_stride});
  }
  const auto in_count = static_cast<int>(in_starts.count / (box.stacked ? 1 : rows));
  const auto out_count = static_cast<int>(out_starts.count / cols);
  places.add(rows, box.stacked ? Offsets{0, in_length} : Offsets{in_count, 0});

  // The height fills a tile of the usual width, and the width then fills what is left.
  const auto most_cells = [&](int runs) {
    return std::max((tuning.tile_vectors / runs * size - in.worst_misalignment(size)) / in_length, 1);
  };
  const int usual = std::max(tuning.in_run / in_length, 1);
  const int narrowest = side_for<Unit>(cols, cols <= widest_tile(usual) ? widest_tile(usual) : usual, in_length);
  const int row_vectors = in_count * divide_up(narrowest * in_length + in.worst_misalignment(size), size);
  int tallest = box.stacked ? most_cells(in_count) : std::max(std::min(tuning.tile_vectors / row_vectors, tuning.table_rows / out_length), 1);
  if (!box.stacked && narrowest > 1 && rows * 100 <= tallest * tuning.whole && rows * out_length <= tuning.table_size) tallest = rows;
  int height = side_for<Unit>(rows, tallest, out_length);
  const auto shift = [&] { return out.worst_misalignment(sector, height < rows ? height * out_length : 0); };
  const int most_halo = divide_up(out.worst_misalignment(sector, out_length), out_length);
  const bool shifted = height < rows && shift() > 0 && tuning.rows_per_halo * most_halo <= tallest;
  if (shifted) height = side_for<Unit>(rows + most_halo, tallest - most_halo, out_length);
  const int halo = shifted ? divide_up(shift(), out_length) : 0;
  const int tile_rows = at_most(height + halo, rows);
  const int in_runs = in_count * (box.stacked ? 1 : tile_rows);
  const int width = side_for<Unit>(cols, most_cells(in_runs), in_length);

  const int in_cut = in_length * (box.stacked ? 1 : width < cols ? width : 0);
  const Cover loads = cover_for<Unit>(in_length * (box.stacked ? tile_rows : width), in.worst_misalignment(size, in_cut));
  const Cover stores = cover_for<Unit>(round_up(height * out_length + (halo > 0 ? 0 : shift()), sector), 0);
  // If an output run ends in an axis of the input's runs, it steps evenly along that axis.
  const Permutation::Axis& last = of.out[box.out_axes - 1];
  const bool repeats = last.in_place < box.in_axes;
  const int period = repeats ? static_cast<int>(last.out_stride) : tile_rows * out_length;
  const int list_at = tile_bytes<Unit>(in_runs * loads.vectors.value * size) / vector_bytes;
  const int table_at = list_at + out_count * width + in_runs;
  const int band_rows = tuning.band / (in_length * in_count * width);

  LookupPlan plan{Tiling(rows + halo, cols, height, width, band_rows), rows, cols, halo, tuning.reorder ? size : 0, box.stacked,
                  shift() > 0, list_at, table_at, Divisor(period), repeats ? static_cast<int>(last.in_stride) : 0, {},
                  {in_starts, in_count, in_length, loads.vectors},
                  {out_starts, out_count, out_length, stores.vectors}, places, batch};
  if (tuning.reorder == 2 && (plan.stacked || !plan.cuts)) plan.reorder = 0;
  plan.swizzle = best_swizzle<Unit>(plan, tuning.samples, tuning.shifts);
  return {lookup_kernel<Unit>, plan, plan.tiling.grid(batch.count), dim3(loads.threads_for(in_runs)),
          table_at * vector_bytes + 2 * table_slot<size>(period + size + 1)};
}

}  // namespace dynamic_shared::detail
