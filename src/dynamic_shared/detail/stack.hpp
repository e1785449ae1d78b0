// The kernel for small matrices. The tile holds a stack of them, without the gaps between their
// rows, and the output is gathered from it.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "job.hpp"
#include "runs.hpp"
#include "tile.hpp"
#include "tiling.hpp"
#include "tuning.hpp"
#include "vendor.hpp"

namespace dynamic_shared::detail {

// A run starts at matrix number `run`, and goes down each column in turn.
template <bool split>
struct AcrossAll {
  Across<split> column;
  Jump<int> next_column, next_matrix;
  int pitch;  // From each matrix to the next.

  [[nodiscard]] __device__ int index(int run, int unit) const {
    return run * pitch + column.index(0, unit) + next_column.before(unit) +
           next_matrix.before(unit);
  }

  // A run goes on to the next matrix only where that follows without slack, one unit further.
  [[nodiscard]] __device__ int step(int first, int k) const {
    const unsigned column_ends = next_column.after(first);
    const unsigned down = column.jumps_after(first) & ~column_ends;
    const unsigned back_up = column_ends & ~next_matrix.after(first);
    const int to_next_row = 1 + column.next_row.distance;
    const int to_next_column = to_next_row + next_column.distance;
    return (back_up >> k & 1) != 0 ? to_next_column : (down >> k & 1) != 0 ? to_next_row : 1;
  }
};

enum class Moves { as_one_run, by_matrix, by_unit };

// How a stack lies in the input or the output.
struct Stack {
  Moves moves;
  Jump<std::int64_t> row_gap, matrix_gap;
  Cover cover;

  [[nodiscard]] __device__ Runs runs(std::int64_t matrix, std::int64_t stride, int depth) const {
    const int units = matrix_gap.period.value;
    if (moves == Moves::as_one_run) return {matrix * stride, 0, 1, depth * units};
    return {matrix * stride, stride, depth, units};
  }

  [[nodiscard]] __device__ std::int64_t position(int unit) const {
    return unit + row_gap.before(unit) + matrix_gap.before(unit);
  }
};

template <typename Unit>
Stack stack_in(Matrices<Unit> matrices, int depth, int rows, int row_units, bool keep_apart) {
  const int units = rows * row_units;
  Moves moves = Moves::by_unit;
  if (matrices.ld == row_units) {
    if (units * sizeof(Unit) >= shortest_run_bytes) moves = Moves::by_matrix;
    if (matrices.stride == units && !keep_apart) moves = Moves::as_one_run;
  }
  const int per_run = moves == Moves::by_matrix ? 1 : depth;
  const Matrices<Unit> runs{matrices.data, 0, per_run * matrices.stride};
  return {moves,
          {row_units, matrices.ld - row_units},
          {units, matrices.stride - rows * matrices.ld},
          cover_for<Unit>(per_run * units, runs.worst_misalignment(per_vector<Unit>))};
}

struct StackPlan {
  int depth;  // Matrices in a tile.
  int pitch;
  Stack in, out;
  Jump<int> next_row, next_column, next_matrix;
  Swizzle swizzle;
  Readable readable;
};

template <typename Unit, bool split>
__global__ void __launch_bounds__(stack_threads, resident_blocks)
    stack_kernel(Job<Unit, split> job, StackPlan plan) {
  const std::int64_t matrix = std::int64_t{block_number()} * plan.depth;
  if (matrix >= job.batch) return;  // The whole block leaves.
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  const int depth = extent(matrix, plan.depth, job.batch);
  const int units = depth * plan.next_matrix.period.value;
  const Runs from = plan.in.runs(matrix, job.in.stride, depth);
  const Runs to = plan.out.runs(matrix, job.out.stride, depth);
  const int origin = misalignment(job.in.data, from.start, per_vector<Unit>);
  const AcrossAll<split> transposed{
      {origin, 0, plan.next_row}, plan.next_column, plan.next_matrix, plan.pitch};

  const Tile<Unit> tile(plan.swizzle);
  if (plan.in.moves == Moves::by_unit) {
    move_units<stack_unit_loads>(
        thread, units, threads,
        [&](int unit) { return job.in.data[from.start + plan.in.position(unit)]; },
        [&](int unit, Unit value) { tile[origin + unit] = value; });
  } else {
    load(tile, Along{origin, plan.pitch}, job.in.data, from, plan.in.cover,
         plan.readable.exact_ends(from, matrix));
  }
  __syncthreads();
  if (plan.out.moves == Moves::by_unit) {
#pragma unroll 1
    for (int unit = thread; unit < units; unit += threads) {
      job.out.data[to.start + plan.out.position(unit)] = tile[transposed.index(0, unit)];
    }
  } else {
    store(job.out.data, to, plan.out.cover, 0, tile, transposed);
  }
}

template <typename Unit, bool split>
Launch<Job<Unit, split>, StackPlan> plan_stack(const Job<Unit, split>& job, const Tuning& tuning) {
  constexpr int size = per_vector<Unit>;
  const int parts = job.parts();
  const auto rows = static_cast<int>(job.rows);
  const auto cols = static_cast<int>(job.cols);
  const int row_units = cols * parts;
  const int units = rows * row_units;

  // If that takes little from the tile, a stack ends on a sector, so that no two blocks write one.
  const int deepest = tuning.least_tile_bytes / int{sizeof(Unit)} / units;
  const int multiple = count_to_fill(per_sector<Unit>, units);
  const int depth = even_side(job.batch, deepest, cheap_to_round(deepest, multiple) ? multiple : 1);

  const Stack in = stack_in(job.in, depth, rows, row_units, false);
  const bool apart = in.moves == Moves::by_matrix;
  const Stack out = stack_in(job.out, depth, cols, rows * parts, apart);
  const int pitch = apart ? pitch_for<Unit>(units, job.in.stride) : units;
  const Swizzle swizzle = swizzle_for<Unit>(rows < short_column_vectors * size ? 1 : row_units);
  const Jump row(parts, row_units - parts), column(rows * parts, parts - units);
  const Jump matrix(units, pitch - row_units);
  const StackPlan plan{depth, pitch, in, out, row, column, matrix, swizzle, Readable(job)};
  return {stack_kernel<Unit, split>, plan, grid_of(divide_up(job.batch, depth)),
          dim3(in.cover.threads_for(apart ? depth : 1)),
          tile_bytes<Unit>(depth * pitch + 2 * size)};
}

}  // namespace dynamic_shared::detail
