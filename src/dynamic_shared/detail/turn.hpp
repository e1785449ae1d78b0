// The kernel for ragged matrices of bytes. It shifts its tiles as `gather` does, but turns each as
// it loads it, and so takes no single bytes from shared memory.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>

#include "job.hpp"
#include "runs.hpp"
#include "tiling.hpp"
#include "tuning.hpp"
#include "turned.hpp"
#include "vendor.hpp"

namespace dynamic_shared::detail {

struct TurnPlan {
  Tiling tiling;
  int halo;
  Divisor height;
  Turning turning;
  Cover stores;
  Readable readable;
};

// If `joined`, the tile holds whole rows of an output without gaps, which leave as one run.
template <typename Unit, bool joined>
__global__ void __launch_bounds__(most_threads, resident_blocks)
    turn_kernel(Job<Unit, false> job, TurnPlan plan) {
  const auto [matrix, top, left] = plan.tiling.corner();
  if (matrix >= job.batch || top - plan.halo >= job.rows) return;  // The whole block leaves.
  const int height = extent(top, plan.tiling.height, job.rows);    // Negative if only halo is left.
  const int width = extent(left, plan.tiling.width, job.cols);
  const int halo = top == 0 ? 0 : plan.halo;
  const Runs rows{job.in.row_start(matrix, top - halo) + left, job.in.ld, halo + height, width};
  const Runs columns{job.out.row_start(matrix, left) + top, job.out.ld, width, height};

  const TurnedTile tile;
  tile.load(job.in.data, rows, plan.turning, plan.readable.exact_ends(rows, matrix));
  __syncthreads();
  if constexpr (joined) {
    store(job.out.data, {columns.start, 0, 1, width * height}, plan.stores, 0, tile,
          JoinedColumns{plan.height, plan.turning.pitch});
  } else {
    store(job.out.data, columns, plan.stores, halo == 0 ? 0 : -sector_bytes, tile,
          Columns{halo, plan.turning.pitch});
  }
}

template <typename Unit>
Launch<Job<Unit, false>, TurnPlan> plan_turn(const Job<Unit, false>& job, const Tuning& tuning) {
  const int room = tuning.turn_tile_bytes;
  const bool whole = job.rows * tuning.least_turn_width <= room;
  const bool joined = whole && job.out.ld == job.rows;
  const int widest =  // A column is padded by up to two words.
      whole ? static_cast<int>(room / (job.rows + 2 * patch_height)) : tuning.turn_width;
  const int width =
      even_side(job.cols, widest, job.cols > few_tiles * widest ? sector_bytes : patch_width);
  const int shift = job.out.worst_misalignment(sector_bytes), halo = whole ? 0 : shift;
  const int height = whole ? static_cast<int>(job.rows)
                           : even_side(job.rows + halo, room / width - halo, sector_bytes);

  const Turning turning(height + halo, width);
  const Cover stores =
      cover_for<Unit>(joined ? width * height : height, shift - halo, sector_bytes);
  const Tiling tiling(job, tuning, height, width, halo);
  const TurnPlan plan{tiling, halo, Divisor(height), turning, stores, Readable(job)};
  return {joined ? turn_kernel<Unit, true> : turn_kernel<Unit, false>, plan, tiling.grid(job.batch),
          dim3(turning.threads()), turning.bytes()};
}

}  // namespace dynamic_shared::detail
