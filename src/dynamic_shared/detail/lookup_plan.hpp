// Plans the lookup kernel: the sides of its tile, and its swizzle.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "lookup.hpp"

namespace dynamic_shared::detail {

// Tries each swizzle on what the first warps gather, and keeps the one with the fewest conflicts.
template <typename Unit>
Swizzle best_swizzle(const LookupPlan& plan) {
  constexpr int size = per_vector<Unit>, banks = bank_bytes / sizeof(Word<Unit>);
  constexpr int least_shift = __builtin_ctz(banks);
  int conflicts[swizzles_tried] = {};
  int uses[swizzles_tried][warps_sampled<Unit>][banks] = {};
  for (int i = 0, previous = -1; i < warps_sampled<Unit> * banks; ++i) {
    const Offsets col = plan.box.out.starts.at(i / plan.stores.value);
    const auto unit = i % plan.stores.value * size + (-col.out & (size - 1));
    const auto [run, along] = plan.box.places.at(unit);
    const auto row = run * plan.loads.value * size + plan.box.in.starts.at(run).in % size;
    const auto word = static_cast<int>((row + along + col.in) / Vector<Unit>::per_word);
    for (int k = 0; k < swizzles_tried && word != previous; ++k) {
      conflicts[k] += uses[k][i / banks][(word ^ word >> (least_shift + k)) % banks]++;
    }
    previous = word;
  }
  const auto best = std::min_element(conflicts, conflicts + swizzles_tried) - conflicts;
  return {least_shift + static_cast<int>(best), (banks - 1) * Vector<Unit>::per_word};
}

// An even side of at most `most` cells. It is a multiple of `step` if that changes little.
inline int side_for(std::int64_t length, int most, int step) {
  const int even = even_side(length, most, 1), side = even_side(length, most, step);
  const std::int64_t tiles = divide_up(length, even), more = divide_up(length, side) - tiles;
  const bool cheap = cheap_to_round(even, std::abs(side - even)) && cheap_to_round(tiles, more);
  return tiles > 1 && side <= most && cheap ? side : even;
}

template <typename Unit>
Launch<Job<Unit, true>, LookupPlan> plan_lookup(const Job<Unit, true>& job, const Permutation& of,
                                                LookupTuning tuning) {
  constexpr int size = per_vector<Unit>, sector = per_sector<Unit>;
  Box box(of, tuning, tuning.least_in_run);
  if (box.out.whole < tuning.short_out_run) box = {of, tuning, tuning.lesser_in_run};
  const auto &in = box.in, &out = box.out;
  const Matrices<const Unit> input{job.in.data, in.whole, 0};
  const Matrices<Unit> output{job.out.data, out.whole, 0};
  const int col_step =
      count_to_fill(power_of_two_in(in.whole, line_bytes / sizeof(Unit)), in.length);
  const int row_step = count_to_fill(sector, out.length);

  // The height fills a tile of the usual width, and the width then fills what is left.
  const int overhang = input.worst_misalignment(size);
  const auto room = [&](int runs) { return tuning.tile_vectors / runs * size - overhang; };
  const int usual = tuning.usual_in_run / in.length;
  const int widest = box.cols <= widest_tile(usual) ? widest_tile(usual) : usual;
  const int narrow = side_for(box.cols, widest, col_step) * in.length;
  const int fitting = tuning.tile_vectors / in.count / divide_up(narrow + overhang, size);
  const int tallest =
      box.tall ? room(in.count) / in.length : std::min(fitting, tuning.table_size / out.length);
  int height = side_for(box.rows, tallest, row_step);
  const auto shift = [&](int to) { return output.worst_misalignment(to, height * out.length); };
  const int most_halo = divide_up(sector - 1, out.length);
  const bool pays = halo_pays(most_halo, tallest, out.length * tuning.unit_bytes);
  const bool shifted = pays && box.rows > tallest && shift(sector) > 0;
  if (shifted) height = side_for(box.rows + most_halo, tallest - most_halo, row_step);
  const int halo = shifted ? divide_up(shift(sector), out.length) : 0;
  const int rows = at_most(height + halo, box.rows);
  const int in_runs = in.count * (box.tall ? 1 : rows);
  const int width = side_for(box.cols, room(in_runs) / in.length, col_step);

  const int in_shift = input.worst_misalignment(size, in.length * width);
  const Cover loads = cover_for<Unit>(in.length * (box.tall ? rows : width), in_shift);
  const int out_shift = halo > 0 ? 0 : shift(sector);
  const Divisor stores(round_up(height * out.length + out_shift, sector) / size);
  // Where an output run ends in an axis that the input's runs share, its places repeat.
  const Permutation::Axis& last = of.out[out.axes - 1];
  const bool repeats = last.in_place < in.axes;
  const int period = repeats ? static_cast<int>(last.out_stride) : rows * out.length;
  const Jump repeat(period, repeats ? static_cast<int>(last.in_stride) : 0);
  // Bytes are turned where each cell is one of them.
  const bool turned =
      sizeof(Unit) == 1 && !box.tall && out.length == 1 && width >= shortest_run_bytes;
  const Turning turning(in_runs, width);
  const int picture =
      turned ? turning.bytes() : tile_bytes<Unit>(in_runs * loads.vectors.value * size);
  const int list_at = picture / vector_bytes;
  const int table_at = list_at + out.count * width + in_runs;
  const int run_bytes = in.count * in.length * width * tuning.unit_bytes;
  const int band_rows =
      tuning.bands.rows(box.rows, in.count * in.whole * tuning.unit_bytes, run_bytes,
                        !input.rows_start_on(line_bytes, in.length * width));
  const Tiling tiling(box.rows + halo, box.cols, height, width, band_rows);
  const bool cuts = shift(size) > 0;
  LookupPlan plan{tiling,  halo,     cuts,   turned, loads.vectors, stores,
                  list_at, table_at, repeat, {},     turning,       box};
  const int threads = std::max(
      {turned ? turning.threads() : loads.threads_for(in_runs), in_runs, out.count * width});
  const int bytes = table_at * vector_bytes + 2 * table_slot<size>(period + size + 1);
  if (threads > lookup_threads<Unit> || bytes > most_shared_bytes) {  // With very many short runs.
    tuning.tile_vectors -= tuning.tile_vectors / 8;
    return plan_lookup(job, of, tuning);
  }
  if (!turned) plan.swizzle = best_swizzle<Unit>(plan);
  const dim3 block(round_up(threads, warp_threads));
  return {turned ? lookup_kernel<Unit, sizeof(Unit) == 1> : lookup_kernel<Unit, false>, plan,
          tiling.grid(box.batch.count), block, bytes};
}

}  // namespace dynamic_shared::detail
