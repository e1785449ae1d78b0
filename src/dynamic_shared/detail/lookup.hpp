// The kernel for any permutation. It is `gather` for rows and columns that are made of several
// axes, and so lie at uneven distances. Each block first lists its runs, and makes a table of where
// the units of an output run lie in the tile. From then on it looks those places up.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "tile.hpp"
#include "tiling.hpp"
#include "tuning.hpp"
#include "vendor.hpp"

namespace dynamic_shared::detail {

template <typename Unit>
struct Arrays {
  Unit* out;
  const Unit* in;
  std::int64_t size;
};

// How a cell lies in the input or the output: in `count` runs of `length` units.
struct CellRuns {
  Counter<16> starts;
  int count, length;
  Divisor vectors;  // For each run of a tile.
};

struct LookupPlan {
  Tiling tiling;
  std::int64_t rows, cols;
  int halo, reorder;
  bool stacked, cuts;
  int list_at, table_at;  // In shared memory, counted in vectors.
  Divisor period;         // After so many units of an output run, the table starts again,
  int period_step;        // for places this much further on.
  Swizzle swizzle;
  CellRuns in, out;
  Counter<16> places;
  Counter<32> batch;
};

// Vectors of this run move from its unit `first`, which can be negative, up to its unit `end`.
struct alignas(vector_bytes) ListedRun {
  std::int64_t start;
  std::int16_t first;
  std::uint16_t place;  // In the tile.
  int end;
};

// A line of the table holds the places of two vectors, so that those of any one lie side by side.
// An odd number of words keeps neighbouring lines in different banks.
template <int size>
__host__ __device__ int table_slot(unsigned unit) {
  return size == 1 ? unit : unit / size * (2 * size + 2) + unit % size;
}

// A vector that an end of the array cuts is loaded here and now, unit by unit.
template <typename Unit>
__device__ ListedRun list_input(Arrays<Unit> arrays, std::int64_t start, int length, int slot,
                                Tile<Unit> tile) {
  constexpr int size = per_vector<Unit>;
  const int shift = misalignment(arrays.in, start, size);
  const int first = start < shift ? size - shift : -shift;
  const int end = extent(start, length, arrays.size - misalignment(arrays.in, arrays.size, size));
#pragma unroll 1
  for (int unit = first > 0 ? 0 : max(end, 0); unit < length; ++unit) {
    tile[slot + shift + unit] = arrays.in[start + unit];
    if (unit + 1 == first) unit = max(unit, end - 1);
  }
  return {start, static_cast<std::int16_t>(first), static_cast<std::uint16_t>(slot + shift), end};
}

template <typename Unit, int variant>
__device__ void load_listed(Tile<Unit> tile, const Unit* in, const ListedRun* runs, int count,
                            Divisor vectors) {
  Vector<Unit> loaded[loads_per_thread];
  int places[loads_per_thread];
#pragma unroll
  for (int k = 0; k < loads_per_thread; ++k) {
    const int i = static_cast<int>(threadIdx.x + k * blockDim.x);
    const int number = min(vectors.divide(i), count - 1);
    const ListedRun run = runs[number];
    const int first = run.first + (i - number * vectors.value) * per_vector<Unit>;
    places[k] = first < run.end ? run.place + first : -1;
    if (places[k] >= 0) loaded[k] = load_vector(in + run.start + first, Fetch::more);
  }
#pragma unroll
  for (int k = 0; k < loads_per_thread; ++k) {
    if (places[k] >= 0) {
      if (variant & 2) tile.write(Along{0, 0}, 0, places[k], loaded[k]);
      else tile.write_whole(places[k], loaded[k]);
    }
  }
}

template <typename Unit, int variant = 0>
__global__ void __launch_bounds__(variant & 4 ? 768 : 1024, resident_blocks)
    lookup_kernel(Arrays<Unit> arrays, LookupPlan plan) {
  HIP_DYNAMIC_SHARED(uint4, dynamic_shared_tile)
  constexpr int size = per_vector<Unit>;
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  const Corner corner = plan.tiling.corner();
  const int halo = corner.top == 0 ? 0 : plan.halo;
  const std::int64_t top = corner.top - halo;
  if (corner.matrix >= plan.batch.count || top >= plan.rows) return;  // The whole block leaves.
  const int height = extent(top, halo + plan.tiling.height, plan.rows);
  const int width = extent(corner.left, plan.tiling.width, plan.cols);
  const int in_count = plan.in.count * (plan.stacked ? 1 : height);
  const int out_count = plan.out.count * width;

  const Tile<Unit> tile(plan.swizzle);
  auto* const out_runs = reinterpret_cast<ListedRun*>(dynamic_shared_tile + plan.list_at);
  ListedRun* const in_runs = out_runs + out_count;
#pragma unroll 1
  for (int i = thread; i < out_count + in_count; i += threads) {
    const Offsets matrix = plan.batch.at(corner.matrix);
    const std::int64_t in_offset = (plan.stacked ? top : corner.left) * plan.in.length;
    if (const int run = i - out_count; run >= 0) {
      const Offsets row = plan.in.starts.at((plan.stacked ? 0 : top) * plan.in.count + run);
      in_runs[run] = list_input(arrays, matrix.in + row.in + in_offset,
                                plan.in.length * (plan.stacked ? height : width),
                                run * plan.in.vectors.value * size, tile);
      continue;
    }
    const unsigned odd = (out_count - 1) | 1;
    const int number = plan.reorder > 1 && i < odd ? unsigned(i * plan.reorder) % odd : i;
    const Offsets col = plan.out.starts.at(corner.left * plan.out.count + number);
    const std::int64_t start = matrix.out + col.out + top * plan.out.length;
    const auto sector_before = [&](int row) {
      const int unit = row * plan.out.length;
      return unit - misalignment(arrays.out, start + unit, per_sector<Unit>);
    };
    const int end = plan.halo > 0 ? sector_before(halo + plan.tiling.height) : INT_MAX;
    out_runs[i] = {start, static_cast<std::int16_t>(sector_before(halo)),
                   static_cast<std::uint16_t>(col.in - corner.left * plan.in.length),
                   min(end, height * plan.out.length)};
  }
  __syncthreads();

  load_listed<Unit, variant>(tile, arrays.in, in_runs, in_count, plan.in.vectors);
  auto* const table = reinterpret_cast<std::uint16_t*>(dynamic_shared_tile + plan.table_at);
  const int entries = min(height * plan.out.length, plan.period.value + size - 1);
#pragma unroll 1
  for (int unit = thread; unit < entries + 2; unit += threads) {  // A read may overhang by two.
    const auto [run, offset] = plan.places.at(min(unit, entries - 1));
    const auto place = static_cast<std::uint16_t>(in_runs[run].place + offset);
    table[table_slot<size>(unit)] = place;
    if (size > 1 && unit >= size) table[table_slot<size>(unit - size) + size] = place;
  }
  __syncthreads();

  // Unit `unit` of a run lies at base + table[slot].
  struct Entry { int base, slot; };
  const auto look_up = [&](ListedRun run, int unit) {
    const int periods = plan.period.divide(unit);
    return Entry{run.place + periods * plan.period_step, table_slot<size>(unit - periods * plan.period.value)};
  };
#pragma unroll 1
  for (int i = thread; i < out_count * plan.out.vectors.value; i += threads) {
    const int number = plan.out.vectors.divide(i);
    const ListedRun run = out_runs[number];
    const int first = run.first + (i - number * plan.out.vectors.value) * size;
    if (first < 0 || first + size > run.end) continue;
    const auto [base, slot] = look_up(run, first);
    Vector<Unit> vector{};
    if constexpr (size > 1 && !(variant & 1)) {
      vector = tile.read_pairs(base, table, slot);
    } else {
#pragma unroll
      for (int k = 0; k < size; ++k) vector.put(k, tile[base + table[slot + k]]);
    }
    store_vector(arrays.out + run.start + first, vector);
  }

  // What is left at the head and the tail of a run leaves unit by unit.
  if (size == 1 || !plan.cuts || (halo > 0 && height == halo + plan.tiling.height)) return;
#pragma unroll 1
  for (unsigned i = thread; i < out_count * unsigned{size}; i += threads) {
    const ListedRun run = out_runs[i / size];
    const int head = run.first < 0 ? min(run.first & (size - 1), run.end) : 0;
    const int tail = min((run.end - run.first) & (size - 1), run.end - max(head, int{run.first}));
#pragma unroll 1
    for (int k = static_cast<int>(i % size); k < head + tail; k += size) {
      const int unit = k < head ? k : run.end - head - tail + k;
      const auto [base, slot] = look_up(run, unit);
      arrays.out[run.start + unit] = tile[base + table[slot]];
    }
  }
}

}  // namespace dynamic_shared::detail
