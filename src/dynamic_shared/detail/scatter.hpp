// The kernel for few rows. The tile is a picture of the output, without its gaps: each input vector
// is scattered down a column of it, and the whole tile leaves as one run.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdint>

#include "job.hpp"
#include "runs.hpp"
#include "tile.hpp"
#include "tiling.hpp"
#include "tuning.hpp"
#include "vendor.hpp"

namespace dynamic_shared::detail {

// Short rows with gaps leave unit by unit instead: `lanes` threads to a row, `step` rows at a time.
struct GapPlan {
  Divisor lanes;
  int step;
  int rows_per_sector;
};

template <typename Unit>
__device__ void prefetch_gaps(const Unit* out, Runs rows, GapPlan plan) {
  const auto step = static_cast<int>(blockDim.x) * plan.rows_per_sector;
  for (int row = static_cast<int>(threadIdx.x) * plan.rows_per_sector; row < rows.count;
       row += step) {
    prefetch(out + rows.start_of(row) + rows.length - 1);
  }
}

template <typename Unit>
__device__ void store_between_gaps(Unit* out, Runs rows, GapPlan plan, Tile<Unit> tile,
                                   Along layout) {
  const int first_row = plan.lanes.divide(static_cast<int>(threadIdx.x));
  const int unit = static_cast<int>(threadIdx.x) - first_row * plan.lanes.value;
  if (unit >= rows.length || first_row >= plan.step) return;
#pragma unroll 4
  for (int row = first_row; row < rows.count; row += plan.step) {
    out[rows.start_of(row) + unit] = tile[layout.index(row, unit)];
  }
}

template <typename Unit>
GapPlan plan_gaps(int length, std::int64_t ld, int threads) {
  const int lanes = ld <= most_lanes_per_unit * length ? at_most(threads, ld) : length;
  return {Divisor(lanes), threads / lanes, per_sector<Unit> / at_most(per_sector<Unit>, ld)};
}

struct ScatterPlan {
  Tiling tiling;
  int slack;  // Rows on either side of the tile, for the vectors that overhang it.
  Jump<int> next_row;
  Swizzle swizzle;
  Cover loads, stores;
  Readable readable;
  GapPlan gaps;
};

// `dense` promises an output without gaps.
template <typename Unit, bool split, bool dense>
__global__ void __launch_bounds__(scatter_threads<dense>, resident_blocks)
    scatter_kernel(Job<Unit, split> job, ScatterPlan plan) {
  const auto [matrix, top, left] = plan.tiling.corner();
  if (matrix >= job.batch) return;  // The whole block leaves.
  const int width = extent(left, plan.tiling.width, job.cols);
  const int pitch = plan.tiling.height * job.parts();
  const bool gaps = !dense && job.out.ld != pitch;

  const Runs rows{job.in.row_start(matrix, top) + left * job.parts(), job.in.ld, plan.tiling.height,
                  width * job.parts()};
  const Runs columns{job.out.row_start(matrix, left), job.out.ld, width, pitch};
  // The picture is as misaligned as the output, so that an aligned vector is aligned in both.
  const int origin =
      misalignment(job.out.data, columns.start - plan.slack * pitch, per_vector<Unit>);
  const Along picture{origin + plan.slack * pitch, pitch};

  if (prefetch_output<Unit> && gaps) prefetch_gaps(job.out.data, columns, plan.gaps);
  const Tile<Unit> tile(plan.swizzle);
  load(tile, Across<split>{origin, plan.slack, plan.next_row}, job.in.data, rows, plan.loads,
       plan.readable.exact_ends(rows, matrix));
  __syncthreads();
  if (gaps) return store_between_gaps(job.out.data, columns, plan.gaps, tile, picture);
  store(job.out.data, {columns.start, 0, 1, width * pitch}, plan.stores, 0, tile, picture);
}

template <typename Unit, bool split>
Launch<Job<Unit, split>, ScatterPlan> plan_scatter(const Job<Unit, split>& job,
                                                   const Tuning& tuning) {
  constexpr int size = per_vector<Unit>;
  constexpr int sector = per_sector<Unit>;
  const int parts = job.parts();
  const int height = static_cast<int>(job.rows);
  const int pitch = height * parts;
  const bool dense = job.out.ld == pitch;
  const int budget = dense ? tuning.tile_bytes : tuning.gapped_tile_bytes;
  const int width =
      even_side(job.cols, budget / int{sizeof(Unit)} / pitch, count_to_fill(size, parts));
  const int slack = divide_up(size - 1, parts);

  const Cover loads = cover_for<Unit>(width * parts, job.in.worst_misalignment(size));
  const Matrices<Unit> tiles{job.out.data, width * pitch, job.out.stride};
  const Cover stores = cover_for<Unit>(width * pitch, tiles.worst_misalignment(sector), sector);
  const int loaders = loads.threads_for(height);
  const int threads =
      dense ? loaders : std::max({loaders, gapped_threads(loaders), round_up(pitch, warp_threads)});
  const Tiling tiling(job, tuning, height, width);
  const Jump next_row(parts, pitch - parts);
  const Swizzle swizzle = swizzle_for<Unit>(pitch);
  const GapPlan gaps = plan_gaps<Unit>(pitch, job.out.ld, threads);
  const ScatterPlan plan{tiling, slack, next_row, swizzle, loads, stores, Readable(job), gaps};
  constexpr bool lean = has_lean_kernels<Unit> && !split;
  return {dense ? scatter_kernel<Unit, split, lean> : scatter_kernel<Unit, split, false>, plan,
          tiling.grid(job.batch), dim3(threads),
          tile_bytes<Unit>((width + 2 * slack) * pitch + size)};
}

}  // namespace dynamic_shared::detail
