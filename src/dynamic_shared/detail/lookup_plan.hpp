// Plans the lookup kernel: the counters that find its runs, and the sides of its tile.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "box.hpp"
#include "lookup.hpp"
#include "runs.hpp"

namespace dynamic_shared::detail {

// Tries each swizzle on what the first warps gather, and keeps the one with the fewest conflicts.
template <typename Unit>
Swizzle best_swizzle(const LookupPlan& plan) {
  constexpr int size = per_vector<Unit>, banks = bank_bytes / sizeof(Word<Unit>);
  constexpr int least_shift = __builtin_ctz(banks);
  auto conflicts = swizzle_handicaps;
  int uses[conflicts.size()][warps_sampled<Unit>][banks] = {};
  for (int i = 0, previous = -1; i < warps_sampled<Unit> * banks; ++i) {
    const Offsets col = plan.out.starts.at(i / plan.stores.value);
    const auto [run, along] =
        plan.places.at(i % plan.stores.value * size + (-col.out & (size - 1)));
    const auto place =
        run * plan.loads.value * size + plan.in.starts.at(run).in % size + along + col.in;
    const auto word = static_cast<int>(place / Vector<Unit>::per_word);
    for (std::size_t k = 0; k < conflicts.size() && word != previous; ++k) {
      conflicts[k] += uses[k][i / banks][(word ^ word >> (least_shift + k)) % banks]++;
    }
    previous = word;
  }
  const auto best = std::min_element(conflicts.begin(), conflicts.end()) - conflicts.begin();
  return {least_shift + static_cast<int>(best), (banks - 1) * Vector<Unit>::per_word};
}

// An even side of at most `most` cells. If that changes it little, they fill whole sectors.
template <typename Unit>
int side_for(std::int64_t length, int most, const CellRuns& cell) {
  const int even = even_side(length, most, 1);
  for (int step = count_to_fill(per_sector<Unit>, cell.length); step > 1 && even < length;
       step /= 2) {
    const int side = even_side(length, most, step);
    if (side <= most && cheap_to_round(even, std::abs(side - even))) return side;
  }
  return even;
}

template <typename Unit>
Launch<Arrays<Unit>, LookupPlan> plan_lookup(Arrays<Unit> arrays, const Permutation& of,
                                             const LookupTuning& tuning) {
  constexpr int size = per_vector<Unit>, sector = per_sector<Unit>;
  Box box(of, tuning, tuning.least_in_run);
  if (of.out[box.out_axes].out_stride < tuning.short_out_run)
    box = {of, tuning, tuning.last_in_run};
  const Matrices<const Unit> input{arrays.in, of.in[box.in_axes].in_stride, 0};
  const Matrices<Unit> output{arrays.out, of.out[box.out_axes].out_stride, 0};
  CellRuns in{0, static_cast<int>(of.in[box.in_cell].in_stride), {}};
  CellRuns out{0, static_cast<int>(of.out[box.out_cell].out_stride), {}};
  const std::int64_t rows = output.ld / out.length, cols = box.tall ? 1 : input.ld / in.length;

  Counter<16> places;
  Counter<32> batch;
  const bool by_input = batch_by_input(input.ld * sizeof(Unit));
  for (int k = 0; k < of.rank; ++k) {
    const Permutation::Axis &row = of.out[k], &col = of.in[k], &matrix = by_input ? col : row;
    const bool shared = box.in_input(row);
    if (k < box.out_cell)
      places.add(row.length, {shared ? 0 : in.starts.count, shared ? row.in_stride : 0});
    if (k < box.out_axes && !shared) in.starts.add(row.length, row.strides());
    if (k < box.in_axes && !box.in_output(col)) out.starts.add(col.length, col.strides());
    if (!box.in_input(matrix) && !box.in_output(matrix)) batch.add(matrix.length, matrix.strides());
  }
  in.count = static_cast<int>(in.starts.count / (box.tall ? 1 : rows));
  out.count = static_cast<int>(out.starts.count / cols);
  places.add(rows, box.tall ? Offsets{0, in.length} : Offsets{in.count, 0});

  // The height fills a tile of the usual width, and the width then fills what is left.
  const int overhang = input.worst_misalignment(size);
  const auto cells_along = [&](int runs) {
    return (tuning.tile_vectors / runs * size - overhang) / in.length;
  };
  const int usual = tuning.usual_in_run / in.length;
  const int narrow =
      side_for<Unit>(cols, cols <= widest_tile(usual) ? widest_tile(usual) : usual, in);
  const int fitting =
      tuning.tile_vectors / in.count / divide_up(narrow * in.length + overhang, size);
  const int tallest =
      box.tall ? cells_along(in.count) : std::min(fitting, tuning.longest_out_run / out.length);
  int height = side_for<Unit>(rows, tallest, out);
  const auto shift = [&] {
    return output.worst_misalignment(sector, height < rows ? height * out.length : 0);
  };
  const int most_halo = divide_up(sector - 1, out.length);
  const bool shifted = height < rows && shift() > 0 && rows_per_halo * most_halo <= tallest;
  if (shifted) height = side_for<Unit>(rows + most_halo, tallest - most_halo, out);
  const int halo = shifted ? divide_up(shift(), out.length) : 0;
  const int tile_rows = at_most(height + halo, rows);
  const int in_runs = in.count * (box.tall ? 1 : tile_rows);
  const int width = side_for<Unit>(cols, cells_along(in_runs), in);

  const int in_run = in.length * (box.tall ? tile_rows : width);
  const int in_cut = box.tall ? in.length : in_run;
  const Cover loads = cover_for<Unit>(in_run, input.worst_misalignment(size, in_cut));
  const Divisor stores(round_up(height * out.length + (halo > 0 ? 0 : shift()), sector) / size);
  // Where an output run ends in an axis that the input's runs share, its places repeat.
  const Permutation::Axis& last = of.out[box.out_axes - 1];
  const int period =
      box.in_input(last) ? static_cast<int>(last.out_stride) : tile_rows * out.length;
  const Jump repeat(period, box.in_input(last) ? static_cast<int>(last.in_stride) : 0);
  const int list_at = tile_bytes<Unit>(in_runs * loads.vectors.value * size) / vector_bytes;
  const int table_at = list_at + out.count * width + in_runs;
  const Tiling tiling(rows + halo, cols, height, width,
                      tuning.band / (in.count * in.length * width));
  LookupPlan plan{tiling, rows,    cols,     halo,   box.tall,  shift() > 0, loads.vectors,
                  stores, list_at, table_at, repeat, Swizzle(), in,          out,
                  places, batch};
  plan.swizzle = best_swizzle<Unit>(plan);
  const int threads = std::max({loads.threads_for(in_runs), in_runs, out.count * width});
  return {lookup_kernel<Unit>, plan, tiling.grid(batch.count),
          dim3(round_up(threads, warp_threads)),
          table_at * vector_bytes + 2 * table_slot<size>(period + size + 1)};
}

}  // namespace dynamic_shared::detail
