// The kernel for long elements, which need no tile: each is a long run in both matrices. A row of
// threads moves one piece of one element or, in place, swaps it with its mirror image.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "job.hpp"
#include "tiling.hpp"
#include "tuning.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

struct DirectPlan {
  WideDivisor pieces, rows, cols;
};

template <typename Unit, bool in_place>
__global__ void __launch_bounds__(direct_threads)
    direct_kernel(Job<Unit, true> job, DirectPlan plan) {
  constexpr int loads = direct_loads<Unit>;
  unsigned number = block_number() * blockDim.y + threadIdx.y;
  const std::int64_t piece = plan.pieces.take_digit(number);
  const std::int64_t row = plan.rows.take_digit(number);
  const std::int64_t col = plan.cols.take_digit(number);
  if (number >= job.batch || (in_place && row <= col)) return;
  const std::int64_t from = job.in.row_start(number, row) + col * job.units_per_element;
  const std::int64_t to = job.out.row_start(number, col) + row * job.units_per_element;

  // Pieces start on the output's sectors, so the first may start before its element.
  const std::int64_t first =
      piece * loads * warp_threads + threadIdx.x - misalignment(job.out.data, to, per_sector<Unit>);
  const int skipped = first < 0 ? static_cast<int>(-first) : 0;
  const int left = extent(first, loads * warp_threads, job.units_per_element);
  const auto wanted = [&](int i) { return i * warp_threads >= skipped && i * warp_threads < left; };
  Unit units[loads];
#pragma unroll
  for (int i = 0; i < loads; ++i) {
    if (wanted(i)) units[i] = job.in.data[from + first + i * warp_threads];
  }
#pragma unroll
  for (int i = 0; i < loads; ++i) {
    if (!wanted(i)) continue;
    Unit& target = job.out.data[to + first + i * warp_threads];
    if constexpr (in_place) job.out.data[from + first + i * warp_threads] = target;
    target = units[i];
  }
}

template <bool in_place, typename Unit>
Launch<Job<Unit, true>, DirectPlan> plan_direct(const Job<Unit, true>& job) {
  const int shift = job.out.worst_misalignment(per_sector<Unit>, job.units_per_element);
  const std::int64_t pieces =
      divide_up(job.units_per_element + shift, direct_loads<Unit> * warp_threads);
  const dim3 block(warp_threads, direct_threads / warp_threads);
  const DirectPlan plan{WideDivisor(pieces), WideDivisor(job.rows), WideDivisor(job.cols)};
  const dim3 grid = grid_of(divide_up(job.batch * job.rows * job.cols * pieces, block.y));
  return {direct_kernel<Unit, in_place>, plan, grid, block, 0};
}

}  // namespace dynamic_shared::detail
