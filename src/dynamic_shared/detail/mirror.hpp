// The kernel for a square matrix in place. A block loads a tile below the diagonal and its mirror
// image above, then gathers each from the picture of the other.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "job.hpp"
#include "runs.hpp"
#include "tile.hpp"
#include "tiling.hpp"
#include "tuning.hpp"

namespace dynamic_shared::detail {

struct MirrorPlan {
  Tiling tiling;
  int pitch;
  int picture_units;
  Jump<int> next_row;
  Swizzle swizzle;
  Cover cover;
};

// Other blocks are writing all around, so no load may overhang. Where no vector is cut, none can.
template <typename Unit, bool split, bool cuts>
__global__ void __launch_bounds__(mirror_threads, least_blocks)
    mirror_kernel(Job<Unit, split> job, MirrorPlan plan) {
  constexpr int size = per_vector<Unit>;
  const Corner corner = plan.tiling.corner();
  if (corner.matrix > 0 || corner.top >= job.rows || corner.top < corner.left) return;
  const int pictures = corner.top == corner.left ? 1 : 2;  // A diagonal tile mirrors itself.

  const auto rows_of = [&](int picture) {
    const std::int64_t top = picture == 0 ? corner.top : corner.left;
    const std::int64_t left = picture == 0 ? corner.left : corner.top;
    return Runs{top * job.in.ld + left * job.parts(), job.in.ld,
                extent(top, plan.tiling.height, job.rows),
                extent(left, plan.tiling.width, job.cols) * job.parts()};
  };
  const auto origin_of = [&](int picture) {
    return picture * plan.picture_units + misalignment(job.in.data, rows_of(picture).start, size);
  };

  // Counting from unit size - 1 passes over the vector that a row's head cuts.
  const Tile<Unit> tile(plan.swizzle);
  const auto load_picture = [&](int i) {
    load<size - 1, mirror_unit_loads<Unit, split>, mirror_fetched_lines>(
        tile, Along{origin_of(i), plan.pitch}, job.in.data, rows_of(i), plan.cover, {cuts, cuts});
  };
  const auto store_picture = [&](int i) {
    store<size - 1>(job.out.data, rows_of(i), plan.cover, 0, tile,
                    Across<split>{origin_of(pictures - 1 - i), 0, plan.next_row});
  };
  load_picture(0);
  if (pictures == 2) load_picture(1);
  __syncthreads();
  store_picture(0);
  if (pictures == 2) store_picture(1);
}

template <typename Unit, bool split>
Launch<Job<Unit, split>, MirrorPlan> plan_mirror(const Job<Unit, split>& job,
                                                 const Tuning& tuning) {
  constexpr int size = per_vector<Unit>;
  const int parts = job.parts();
  const int side = at_most(tuning.mirror_side, job.rows);
  const int pitch = pitch_for<Unit>(side * parts, job.in.ld);
  const int picture_units = round_up(side * pitch, size);
  const Cover cover = cover_for<Unit>(side * parts, 0);
  const bool cuts = job.in.worst_misalignment(size, (side * parts) | (job.cols * parts)) > 0;
  const Tiling tiling(job, tuning, side, side);
  const Swizzle swizzle = swizzle_for<Unit, split>(pitch);
  const MirrorPlan plan{tiling, pitch, picture_units, Jump(parts, pitch - parts), swizzle, cover};
  constexpr bool lean = has_lean_kernels<Unit>;
  return {cuts ? mirror_kernel<Unit, split, true> : mirror_kernel<Unit, split, !lean>, plan,
          tiling.grid(1), dim3(cover.threads_for(side)), tile_bytes<Unit>(2 * picture_units)};
}

}  // namespace dynamic_shared::detail
