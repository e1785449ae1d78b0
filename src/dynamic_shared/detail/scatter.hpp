// The kernel for few rows and an output without gaps. The tile is a picture of the output: each
// input vector is scattered down a column of it, and the whole tile leaves as one run.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "job.hpp"
#include "runs.hpp"
#include "tile.hpp"

namespace dynamic_shared::detail {

struct ScatterPlan {
  Tiling tiling;
  int slack;  // Units on either side of the tile, for the vectors that overhang it.
  Swizzle swizzle;
  LoadPlan loads;
  StorePlan stores;
  std::size_t shared_bytes;
};

template <typename Unit, int parts>
__global__ void __launch_bounds__(1024) scatter_kernel(Job<Unit, parts> job, ScatterPlan plan) {
  const std::int64_t left = plan.tiling.left();
  if (left >= job.cols) return;  // The whole block leaves.
  const int height = plan.tiling.height;
  const int width = extent(left, plan.tiling.width, job.cols);
  const int pitch = height * parts;

  const Tile<Unit> tile(plan.swizzle);
  const Runs rows{left * parts, job.in_ld, height, width * parts};
  const Runs whole{left * pitch, 0, 1, width * pitch};
  const int origin = plan.slack + misalignment(job.out, whole.start, per_vector<Unit>);
  load(tile, Across<parts>{origin, pitch}, job.in, job.in_size(), rows, plan.loads);
  __syncthreads();
  store(job.out, whole, 0, plan.stores, tile, Along{origin, pitch});
}

// Beyond this many rows, a tile that holds them all is too narrow to read well.
constexpr int most_rows_to_scatter(int element_bytes) {
  return 512 / std::min(element_bytes, 4);
}

template <typename Unit, int parts>
ScatterPlan plan_scatter(const Job<Unit, parts>& job) {
  constexpr int size = per_vector<Unit>;
  constexpr int element_bytes = Job<Unit, parts>::element_bytes;

  const int height = static_cast<int>(job.rows);
  const int width =
      even_side(job.cols, job.tile_budget / element_bytes / height, vector_bytes / element_bytes);
  const int pitch = height * parts;
  const int units = width * pitch;
  const int slack = round_up(divide_up(size - 1, parts) * pitch, size);
  const int out_shift = worst_misalignment(job.out, units, per_sector<Unit>);
  const LoadPlan loads =
      plan_loads<Unit>(height, width * parts, worst_misalignment(job.in, job.in_ld, size));
  const StorePlan stores{Divisor(divide_up(units + out_shift, size)), per_sector<Unit>};
  const std::size_t bytes = tile_bytes<Unit>(units + 2 * slack + size);
  return {{height, width, false}, slack, swizzle_for<Unit>(pitch), loads, stores, bytes};
}

template <typename Unit, int parts>
hipError_t scatter(const Job<Unit, parts>& job, hipStream_t stream) {
  const ScatterPlan plan = plan_scatter(job);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(scatter_kernel<Unit, parts>),
                     plan.tiling.grid(job.rows, job.cols), plan.loads.threads, plan.shared_bytes,
                     stream, job, plan);
  return hipGetLastError();
}

}  // namespace dynamic_shared::detail
