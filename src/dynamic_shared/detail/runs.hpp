// Moves runs of device memory to and from the tile in aligned vectors, wherever the runs begin
// and end.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "job.hpp"
#include "tile.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

// Equally long stretches of contiguous units in a matrix.
struct Runs {
  std::int64_t start;  // Of the first run.
  std::int64_t ld;     // From each run to the next.
  int count;
  int length;
};

// Divides by multiplying, which is exact while dividend x divisor stays below 2^31.
struct Divisor {
  explicit Divisor(int divisor) : value(divisor), inverse((1U << 31) / divisor + 1) {}
  [[nodiscard]] __device__ int divide(int dividend) const {
    return static_cast<int>(std::uint64_t{2U * dividend} * inverse >> 32);
  }
  int value;
  unsigned inverse;
};

// A thread issues all its loads before it waits for the first. These counts measured best.
template <typename Unit>
constexpr int loads_per_thread = sizeof(Unit) == 4 || sizeof(Unit) == 8 ? 5 : 4;

// How a block shares out the loads: `lanes` threads side by side on a run, each stepping either
// along that run or down to later ones.
struct LoadPlan {
  Divisor lanes;
  int unit_step, run_step;
  int threads;
};

template <typename Unit>
LoadPlan plan_loads(int runs, int length, int worst_shift) {
  constexpr int size = per_vector<Unit>;
  const int vectors = divide_up(length + worst_shift, size);
  const int lanes = round_up(divide_up(vectors, loads_per_thread<Unit>), runs == 1 ? 32 : 1);
  if (lanes >= 8 || runs < 2 * size) {
    return {Divisor(lanes), lanes * size, 0, round_up(lanes * runs, 32)};
  }
  const int run_step =
      round_up(divide_up(runs, loads_per_thread<Unit>), size);  // Equally misaligned.
  return {Divisor(vectors), 0, run_step, round_up(vectors * run_step, 32)};
}

// The few units at either end of the matrix that no whole vector holds, a thread for each.
template <typename Unit, typename Layout>
__device__ void load_matrix_ends(Tile<Unit> tile, Layout layout, const Unit* in,
                                 std::int64_t in_size, Runs runs) {
  constexpr int size = per_vector<Unit>;
  const int thread = static_cast<int>(threadIdx.x);
  if (size == 1 || thread >= 2 * size) return;
  const std::int64_t position =
      thread < size || in_size < 2 * size ? thread : in_size - 2 * size + thread;
  const std::int64_t offset = position - runs.start;
  const std::int64_t vector = position - misalignment(in, position, size);
  if (offset < 0 || offset >= (runs.count - 1) * runs.ld + runs.length) return;
  if (vector >= 0 && vector + size <= in_size) return;
  const auto run = static_cast<int>(offset / runs.ld);
  const std::int64_t unit = offset - run * runs.ld;
  if (unit < runs.length) tile[layout.index(run, static_cast<int>(unit))] = in[position];
}

// A vector may reach beyond its run, where the tile has slack, but never beyond the matrix.
template <typename Unit, typename Layout>
__device__ void load(Tile<Unit> tile, Layout layout, const Unit* in, std::int64_t in_size,
                     Runs runs, LoadPlan plan) {
  constexpr int size = per_vector<Unit>;
  const int thread = static_cast<int>(threadIdx.x);
  const int run = plan.lanes.divide(thread);
  const std::int64_t run_start = runs.start + run * runs.ld;
  const int first = (thread - run * plan.lanes.value) * size - misalignment(in, run_start, size);
  const std::int64_t step = plan.run_step * runs.ld + plan.unit_step;
  const bool spare_thread = plan.run_step > 0 && run >= plan.run_step;

  Vector<Unit> vectors[loads_per_thread<Unit>];
  bool wanted[loads_per_thread<Unit>];
#pragma unroll
  for (int i = 0; i < loads_per_thread<Unit>; ++i) {
    const std::int64_t position = run_start + first + i * step;
    const bool in_runs =
        run + i * plan.run_step < runs.count && first + i * plan.unit_step < runs.length;
    const bool in_matrix = (i > 0 || position >= 0) && position <= in_size - size;
    wanted[i] = !spare_thread && in_runs && in_matrix;
    if (wanted[i]) vectors[i] = load_vector(in + position);
  }
#pragma unroll
  for (int i = 0; i < loads_per_thread<Unit>; ++i) {
    if (wanted[i]) {
      tile.write(layout, run + i * plan.run_step, first + i * plan.unit_step, vectors[i]);
    }
  }
  load_matrix_ends(tile, layout, in, in_size, runs);
}

// A block writes `vectors` of each run, counted from the last multiple of `boundary` units at or
// before the run's start.
struct StorePlan {
  Divisor vectors;
  int boundary;
};

// Writes nothing beyond a run's length, nor before unit `begin`.
template <typename Unit, typename Layout>
__device__ void store(Unit* out, Runs runs, int begin, StorePlan plan, Tile<Unit> tile,
                      Layout layout) {
  constexpr int size = per_vector<Unit>;
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  const int span = plan.vectors.value * size;

#pragma unroll 1
  for (int i = thread; i < runs.count * plan.vectors.value; i += threads) {
    const int run = plan.vectors.divide(i);
    const std::int64_t run_start = runs.start + static_cast<unsigned>(run) * runs.ld;
    const int first = i * size - run * span - misalignment(out, run_start, plan.boundary);
    if (first >= begin && first + size <= runs.length) {
      store_vector(out + (run_start + first), tile.read(layout, run, first));
    }
  }

  // A vector that an end of its run cuts in two is written unit by unit, a thread for each.
  const auto store_vectors_cut_at = [&](int cut) {
#pragma unroll 1
    for (int i = thread; i < runs.count * size; i += threads) {
      const int run = i / size;
      const std::int64_t run_start = runs.start + run * runs.ld;
      const int shift = misalignment(out, run_start, plan.boundary);
      const int first = cut - ((cut + shift) & (size - 1));
      const int unit = first + i % size;
      if (first != cut && unit >= max(begin, -shift) && unit < min(runs.length, span - shift)) {
        out[run_start + unit] = tile[layout.index(run, unit)];
      }
    }
  };
  if ((misalignment(out, runs.start, size) | runs.ld | runs.length) % size == 0) return;
  if (begin == 0) store_vectors_cut_at(0);
  if (runs.length < span) store_vectors_cut_at(runs.length);
}

}  // namespace dynamic_shared::detail
