// The kernel for any shape. The tile is a picture of the input, and each output vector is gathered
// from a column of it. A halo lets each output row's share start on a sector boundary, so that no
// two blocks write one sector. docs/library.md has a picture.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>

#include "job.hpp"
#include "runs.hpp"
#include "tile.hpp"
#include "tiling.hpp"
#include "tuning.hpp"
#include "vendor.hpp"

namespace dynamic_shared::detail {

struct GatherPlan {
  Tiling tiling;
  int halo;
  int pitch;
  bool flat;  // The tile spans whole input rows, which are loaded as one run.
  Jump<int> next_row;
  Swizzle swizzle;
  Cover loads, stores;
  Readable readable;
};

template <typename Unit, bool split>
__global__ void __launch_bounds__(gather_threads<Unit>, resident_blocks)
    gather_kernel(Job<Unit, split> job, GatherPlan plan) {
  const auto [matrix, top, left] = plan.tiling.corner();
  if (matrix >= job.batch || top - plan.halo >= job.rows) return;  // The whole block leaves.
  const int height = extent(top, plan.tiling.height, job.rows);    // Negative if only halo is left.
  const int width = extent(left, plan.tiling.width, job.cols);
  const int halo = top == 0 ? 0 : plan.halo;
  const int parts = job.parts();

  Runs rows{job.in.row_start(matrix, top - halo) + left * parts, job.in.ld, halo + height,
            width * parts};
  if (plan.flat) rows = {rows.start, 0, 1, (rows.count - 1) * plan.pitch + rows.length};
  const Runs columns{job.out.row_start(matrix, left) + top * parts, job.out.ld, width,
                     height * parts};
  const int origin = misalignment(job.in.data, rows.start, per_vector<Unit>);

  const Tile<Unit> tile(plan.swizzle);
  load(tile, Along{origin, plan.pitch}, job.in.data, rows, plan.loads,
       plan.readable.exact_ends(rows, matrix));
  __syncthreads();
  store(job.out.data, columns, plan.stores, halo == 0 ? 0 : -per_sector<Unit>, tile,
        Across<split>{origin, halo, plan.next_row});
}

// Few rows make the tile wider, and a few columns are cut evenly.
template <typename Unit, bool split>
int gather_width(const Job<Unit, split>& job, const Tuning& tuning) {
  const int bytes = job.parts() * int{sizeof(Unit)};
  const int height = at_most(tuning.least_tile_bytes, job.rows);
  int usual = tuning.gather_width;
  while (2 * usual * height * bytes <= tuning.least_tile_bytes) usual *= 2;
  if (job.cols > few_tiles * usual) return usual;
  int cut = split ? sector_bytes : line_bytes;
  while (cut > vector_bytes && !job.in.rows_start_on(cut)) cut /= 2;
  const int multiple = count_to_fill(cut, bytes);
  const int widest = split || usual * bytes <= line_bytes ? widest_tile(usual) : usual;
  return at_most(even_side(job.cols, widest, multiple <= usual ? multiple : 1), job.cols);
}

template <typename Unit, bool split>
Launch<Job<Unit, split>, GatherPlan> plan_gather(const Job<Unit, split>& job,
                                                 const Tuning& tuning) {
  constexpr int size = per_vector<Unit>, sector = per_sector<Unit>;
  constexpr int unit_bytes = sizeof(Unit);
  const int parts = job.parts();

  const int width = gather_width(job, tuning);
  const int length = width * parts;
  const bool flat = width == job.cols && job.in.ld < length + size && !job.interleaved;
  const int pitch = flat ? static_cast<int>(job.in.ld) : pitch_for<Unit>(length, job.in.ld);

  const int usual = std::max(tuning.gather_height, tuning.least_tile_bytes / unit_bytes / pitch);
  const int tallest = std::min(usual, tuning.tile_bytes / unit_bytes / pitch);

  // Shifted tiles take whole sectors of the output's rows. Others write their shares as cut.
  const bool shifted = job.rows > tallest && tuning.gather_shifts;
  const int halo = shifted ? divide_up(job.out.worst_misalignment(sector), parts) : 0;
  const int height =
      even_side(job.rows + halo, tallest, shifted ? count_to_fill(sector, parts) : 1);
  const int out_shift =
      shifted ? 0 : job.out.worst_misalignment(sector, job.rows > height ? height * parts : 0);
  const int tile_rows = at_most(height + halo, job.rows);

  const Cover loads =
      cover_for<Unit>(flat ? tile_rows * pitch : length, job.in.worst_misalignment(size, length));
  const Cover stores = cover_for<Unit>(height * parts, out_shift, sector);
  const Tiling tiling(job, tuning, height, width, halo);
  const Jump next_row(parts, pitch - parts);
  const Swizzle swizzle = swizzle_for<Unit, split>(pitch);
  const GatherPlan plan{tiling, halo, pitch, flat, next_row, swizzle, loads, stores, Readable(job)};
  return {gather_kernel<Unit, split>, plan, tiling.grid(job.batch),
          dim3(loads.threads_for(flat ? 1 : tile_rows)),
          tile_bytes<Unit>(tile_rows * pitch + 2 * size)};
}

}  // namespace dynamic_shared::detail
