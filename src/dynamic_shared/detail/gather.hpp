// The kernel for any shape. The tile is a picture of the input, and each output vector is gathered
// from a column of it.
//
// Two blocks that each write part of a sector cost far more than two that read it. So every output
// row's share of a tile is moved back to a sector boundary, and the tile holds a halo: the few rows
// above it that this brings in.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "job.hpp"
#include "runs.hpp"
#include "tile.hpp"

namespace dynamic_shared::detail {

struct GatherPlan {
  Tiling tiling;
  int halo;
  int pitch;  // Equal to in_ld modulo a vector, so an aligned vector stays aligned in the tile.
  bool flat;  // The tile spans whole input rows, which are loaded as one run.
  Swizzle swizzle;
  LoadPlan loads;
  StorePlan stores;
  std::size_t shared_bytes;
};

template <typename Unit, int parts>
__global__ void __launch_bounds__(1024) gather_kernel(Job<Unit, parts> job, GatherPlan plan) {
  const std::int64_t top = plan.tiling.top();
  const std::int64_t left = plan.tiling.left();
  if (top - plan.halo >= job.rows || left >= job.cols) return;   // The whole block leaves.
  const int height = extent(top, plan.tiling.height, job.rows);  // Negative if only halo is left.
  const int width = extent(left, plan.tiling.width, job.cols);
  const int halo = top == 0 ? 0 : plan.halo;

  Runs rows{(top - halo) * job.in_ld + left * parts, job.in_ld, halo + height, width * parts};
  if (plan.flat) {
    const int length = (rows.count - 1) * plan.pitch + rows.length;
    rows = {rows.start, length, 1, length};
  }
  const Runs columns{left * job.out_ld + top * parts, job.out_ld, width, height * parts};
  const int origin = misalignment(job.in, rows.start, per_vector<Unit>);

  const Tile<Unit> tile(plan.swizzle);
  load(tile, Along{origin, plan.pitch}, job.in, job.in_size(), rows, plan.loads);
  __syncthreads();
  store(job.out, columns, top == 0 ? 0 : -plan.stores.boundary, plan.stores, tile,
        Across<parts>{origin + halo * plan.pitch, plan.pitch});
}

template <typename Unit, int parts>
GatherPlan plan_gather(const Job<Unit, parts>& job) {
  constexpr int size = per_vector<Unit>;
  constexpr int element_bytes = Job<Unit, parts>::element_bytes;

  // Where the halo is cheap, a boundary wider than a sector pays a little more.
  const bool wide_boundary = element_bytes >= 4 && rows_start_on(job.out, job.out_ld, 128);
  const int boundary = (wide_boundary ? burst_bytes : sector_bytes) / int{sizeof(Unit)};
  const int halo = divide_up(worst_misalignment(job.out, job.out_ld, boundary), parts);

  // A few columns are cut evenly, into tiles up to half as wide again as usual.
  const int usual_width = std::min(wide_boundary ? 64 : 128, 512 / element_bytes);
  const int even_width = even_side(job.cols, usual_width * 3 / 2, sector_bytes / element_bytes);
  const int width = job.cols > 8 * usual_width
                        ? usual_width
                        : static_cast<int>(std::min<std::int64_t>(even_width, job.cols));
  const int spaced = width * parts + size - 1;  // So that no two rows share a vector.
  const bool flat = width == job.cols && job.in_ld <= spaced;
  const int pitch =
      static_cast<int>(flat ? job.in_ld : spaced + ((job.in_ld - spaced) & (size - 1)));

  // These heights measured best. Short rows get more: it takes 16 KiB to keep enough loads going.
  constexpr int least_height = element_bytes == 1 ? 160 : element_bytes == 2 ? 128 : 64;
  const int usual_height = std::max(least_height, 16 * 1024 / int{sizeof(Unit)} / pitch);
  const int tallest = std::min(usual_height, job.tile_budget / element_bytes / width);
  const int height = even_side(job.rows + halo, tallest, boundary / parts);
  const int tile_rows = static_cast<int>(std::min<std::int64_t>(height + halo, job.rows));

  const int shift = worst_misalignment(job.in, job.in_ld, size);
  const LoadPlan loads = flat ? plan_loads<Unit>(1, tile_rows * pitch, shift)
                              : plan_loads<Unit>(tile_rows, width * parts, shift);
  const StorePlan stores{Divisor(height * parts / size), boundary};
  const Tiling tiling{height, width, job.across_first()};
  const std::size_t bytes = tile_bytes<Unit>(tile_rows * pitch + 2 * size);
  return {tiling, halo, pitch, flat, swizzle_for<Unit>(pitch), loads, stores, bytes};
}

template <typename Unit, int parts>
hipError_t gather(const Job<Unit, parts>& job, hipStream_t stream) {
  const GatherPlan plan = plan_gather(job);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(gather_kernel<Unit, parts>),
                     plan.tiling.grid(job.rows + plan.halo, job.cols), plan.loads.threads,
                     plan.shared_bytes, stream, job, plan);
  return hipGetLastError();
}

}  // namespace dynamic_shared::detail
