// Moves runs of device memory to and from the tile in aligned vectors, wherever the runs begin
// and end.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "arithmetic.hpp"
#include "job.hpp"
#include "tile.hpp"
#include "tuning.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

// Equally long stretches of contiguous units in a matrix.
struct Runs {
  static constexpr bool evenly_spaced = true;
  std::int64_t start;  // Of the first run.
  std::int64_t ld;     // From each run to the next.
  int count;
  int length;

  [[nodiscard]] __device__ std::int64_t start_of(int run) const {
    return start + static_cast<unsigned>(run) * ld;
  }
};

// The aligned vectors that a block moves: so many of each run, counted from the last multiple of
// `boundary` units at or before the run's unit `from`, which is 0 unless the kernel says otherwise.
struct Cover {
  Divisor vectors;
  int boundary;

  struct Place {
    int run, first;  // `first` counts units from the run's start, and can be negative.
    std::int64_t position;
  };

  // Of the block's vector number `i`.
  template <int from, typename Unit, typename AnyRuns>
  [[nodiscard]] __device__ Place place(int i, const Unit* matrix, AnyRuns runs) const {
    const int run = vectors.divide(i);
    const std::int64_t start = runs.start_of(run);
    const int first = (i - run * vectors.value) * per_vector<Unit> + from -
                      misalignment(matrix, start + from, boundary);
    return {run, first, start + first};
  }

  // Enough to load that many runs.
  [[nodiscard]] int threads_for(int runs) const {
    return round_up(divide_up(runs * vectors.value, loads_per_thread), warp_threads);
  }
};

template <typename Unit>
Cover cover_for(int length, int worst_misalignment, int boundary = per_vector<Unit>) {
  return {Divisor(divide_up(length + worst_misalignment, per_vector<Unit>)), boundary};
}

// The ends of the runs at which a block must not touch the rest of a vector.
struct Ends {
  bool head, tail;
};

// Elsewhere a load takes whole vectors, as long as they stay in the matrix, or in a batch that has
// no gaps between its matrices.
class Readable {
 public:
  template <typename Unit, bool split>
  explicit Readable(const Job<Unit, split>& job) {
    constexpr int size = per_vector<Unit>;
    const std::int64_t span = (job.rows - 1) * job.in.ld + job.cols * job.parts();
    stride_ = job.in.stride > span ? job.in.stride : 0;
    const bool aligned = Matrices<const Unit>{job.in.data, 0, stride_}.rows_start_on(vector_bytes);
    first_ = job.interleaved ? INT64_MAX : aligned ? 0 : size;
    last_ = job.interleaved ? -1 : span + (job.batch - 1) * (job.in.stride - stride_) - size;
  }

  [[nodiscard]] __device__ Ends exact_ends(Runs runs, std::int64_t matrix) const {
    runs.start -= matrix * stride_;
    const std::int64_t end = runs.start_of(runs.count - 1) + runs.length;
    return {runs.start < first_, last_ < end};
  }

 private:
  std::int64_t stride_, first_, last_;
};

// Calls write(i, read(i)) for i = begin, begin + step, ..., with several reads under way at once.
template <int count, typename Read, typename Write>
__device__ void move_units(int begin, int end, int step, Read read, Write write) {
#ifdef __AMDGCN__  // Clang would pair up 2-byte units, and run out of registers.
#pragma clang loop vectorize(disable)
#endif
#pragma unroll 1
  for (int i = begin; i < end; i += count * step) {
    decltype(read(i)) units[count];
#pragma unroll
    for (int k = 0; k < count; ++k) {
      if (i + k * step < end) units[k] = read(i + k * step);
    }
#pragma unroll
    for (int k = 0; k < count; ++k) {
      if (i + k * step < end) write(i + k * step, units[k]);
    }
  }
}

// A vector that one of the `ends` cuts in two moves unit by unit, a thread for each. Evenly spaced
// runs are equally misaligned every `boundary` runs, so a thread keeps its unit: move(run, step,
// unit) stands for that unit of runs `run`, `run + step`, ... The unit may lie outside the runs.
template <typename Unit, typename AnyRuns, typename Move>
__device__ void for_cut_vectors(const Unit* matrix, AnyRuns runs, Ends ends, int boundary,
                                Move move) {
  constexpr int size = per_vector<Unit>;
  if constexpr (AnyRuns::evenly_spaced) {
    if ((misalignment(matrix, runs.start, size) | runs.ld | runs.length) % size == 0) return;
  }
  const int threads = static_cast<int>(blockDim.x);
  const int step = AnyRuns::evenly_spaced ? max(threads / size & -boundary, boundary) : runs.count;
  // Often the head and the tail add up to one vector. Then they share its threads.
  const bool as_one = ends.head && ends.tail && runs.length % size == 0;
  const auto move_at = [&](int cut) {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < min(step, runs.count) * unsigned{size}; i += threads) {
      // By way of `boundary`: asking for the lowest bit of a product crashes ROCm 5.2's compiler.
      const int shift =
          (misalignment(matrix, runs.start_of(i / size), boundary) + cut) & (size - 1);
      const int unit = cut - shift + static_cast<int>(i % size);
      if (shift != 0) move(i / size, step, as_one && unit < 0 ? unit + runs.length : unit);
    }
  };
  if (ends.head) move_at(0);
  if (ends.tail && !as_one) move_at(runs.length);
}

// Where an end is not exact, the tile needs slack for the vectors that overhang it. The block needs
// cover.threads_for(runs.count) threads. A thread loads `cut_loads` units of cut vectors at once.
template <int from = 0, int cut_loads = 1, int lines = fetched_lines, typename Unit,
          typename Layout, typename AnyRuns>
__device__ void load(Tile<Unit> tile, Layout layout, const Unit* in, AnyRuns runs, Cover cover,
                     Ends exact) {
  constexpr int size = per_vector<Unit>;
  const Cover loads{cover.vectors, size};  // Always their boundary, and a constant saves registers.
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  const int lowest = exact.head ? 0 : 1 - size;
  const int highest = runs.length - (exact.tail ? size : 1);
  const auto wanted = [&](Cover::Place place) {
    return place.run < runs.count && place.first >= lowest && place.first <= highest;
  };

  Cover::Place places[loads_per_thread];
  Vector<Unit> vectors[loads_per_thread];
#pragma unroll
  for (int k = 0; k < loads_per_thread; ++k) {
    places[k] = loads.place<from>(thread + k * threads, in, runs);
    if (wanted(places[k])) vectors[k] = load_vector<lines>(in + places[k].position);
  }
#pragma unroll
  for (int k = 0; k < loads_per_thread; ++k) {
    if (wanted(places[k])) tile.write(layout, places[k].run, places[k].first, vectors[k]);
  }

  if (!exact.head && !exact.tail) return;
  for_cut_vectors(in, runs, exact, cover.boundary, [&](int first_run, int step, int unit) {
    if (unit < 0 || unit >= runs.length) return;
    move_units<cut_loads>(
        first_run, runs.count, step, [&](int run) { return in[runs.start_of(run) + unit]; },
        [&](int run, Unit value) { tile[layout.index(run, unit)] = value; });
  });
}

// Writes nothing beyond a run's length, nor before unit `begin`.
template <int from = 0, typename Unit, typename AnyTile, typename Layout>
__device__ void store(Unit* out, Runs runs, Cover cover, int begin, AnyTile tile, Layout layout) {
  constexpr int size = per_vector<Unit>;
  const int threads = static_cast<int>(blockDim.x);
#pragma unroll 1
  for (int i = static_cast<int>(threadIdx.x); i < runs.count * cover.vectors.value; i += threads) {
    const Cover::Place place = cover.place<from>(i, out, runs);
    if (place.first >= begin && place.first + size <= runs.length) {
      store_vector(out + place.position, tile.read(layout, place.run, place.first));
    }
  }

  const int span = from + cover.vectors.value * size;
  const Ends ends{begin == 0, runs.length < span};
  if (!ends.head && !ends.tail) return;
  for_cut_vectors(out, runs, ends, cover.boundary, [&](int first_run, int step, int unit) {
    const int shift = misalignment(out, runs.start_of(first_run), cover.boundary);
    if (unit < max(begin, -shift) || unit >= min(runs.length, span - shift)) return;
#pragma unroll 1
    for (int run = first_run; run < runs.count; run += step) {
      out[runs.start_of(run) + unit] = tile[layout.index(run, unit)];
    }
  });
}

}  // namespace dynamic_shared::detail
