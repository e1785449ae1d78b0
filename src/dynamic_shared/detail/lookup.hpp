// The kernel for any permutation. It is `gather` for rows and columns that are made of several
// axes, and so lie at uneven distances. Each block first lists its runs, and makes a table of where
// the units of an output run lie in the tile. From then on it looks those places up.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "tile.hpp"
#include "tiling.hpp"

namespace dynamic_shared::detail {

template <typename Unit>
struct Arrays {
  Unit* out;
  const Unit* in;
  std::int64_t size;
};

// A cell lies in the input or the output as `count` runs of `length` units.
struct CellRuns {
  int count, length;
  Counter<16> starts;  // Of the runs of all the rows, or of all the columns.
};

struct LookupPlan {
  Tiling tiling;
  std::int64_t rows, cols;
  int halo;
  bool tall, cuts;
  Divisor loads, stores;  // Vectors for each run of a tile.
  int list_at, table_at;  // In shared memory, counted in vectors.
  Jump<int> repeat;       // After its period, the table serves again for places further on.
  Swizzle swizzle;
  CellRuns in, out;
  Counter<16> places;  // Of an output run's unit: the input run that holds it, and how far along.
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

// A vector that an end of the array cuts is left out of the run, and loaded here unit by unit.
template <typename Unit>
__device__ ListedRun list_input(Arrays<Unit> arrays, std::int64_t start, int length, int slot,
                                Tile<Unit> tile) {
  constexpr int size = per_vector<Unit>;
  const int shift = misalignment(arrays.in, start, size);
  const int first = start < shift ? size - shift : -shift;
  const int end = extent(start, length, arrays.size - misalignment(arrays.in, arrays.size, size));
#pragma unroll 1
  for (int unit = first > 0 ? 0 : max(end, 0); size > 1 && unit < length; ++unit) {
    tile[slot + shift + unit] = arrays.in[start + unit];
    if (unit + 1 == first) unit = max(unit, end - 1);
  }
  return {start, static_cast<std::int16_t>(first), static_cast<std::uint16_t>(slot + shift), end};
}

template <typename Unit>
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
    if (places[k] >= 0) tile.write(Along{0, 0}, 0, places[k], loaded[k]);
  }
}

template <typename Unit>
__global__ void __launch_bounds__(lookup_threads<Unit>, resident_blocks)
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
  const int in_count = plan.in.count * (plan.tall ? 1 : height);
  const int out_count = plan.out.count * width;

  const Tile<Unit> tile(plan.swizzle);
  auto* const out_runs = reinterpret_cast<ListedRun*>(dynamic_shared_tile + plan.list_at);
  ListedRun* const in_runs = out_runs + out_count;
  if (const int i = thread; i < in_count) {
    const std::int64_t start = plan.batch.at(corner.matrix).in +
                               plan.in.starts.at((plan.tall ? 0 : top) * plan.in.count + i).in +
                               (plan.tall ? top : corner.left) * plan.in.length;
    in_runs[i] = list_input(arrays, start, plan.in.length * (plan.tall ? height : width),
                            i * plan.loads.value * size, tile);
  }
  if (const int i = threads - 1 - thread; i < out_count) {  // Other warps take this list.
    const Offsets col = plan.out.starts.at(corner.left * plan.out.count + i);
    const std::int64_t start = plan.batch.at(corner.matrix).out + col.out + top * plan.out.length;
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

  auto* const table = reinterpret_cast<std::uint16_t*>(dynamic_shared_tile + plan.table_at);
  const int entries = min(height * plan.out.length, plan.repeat.period.value + size - 1);
  const bool cuts = size > 1 && plan.cuts && (halo == 0 || height < halo + plan.tiling.height);
  load_listed(tile, arrays.in, in_runs, in_count, plan.loads);
#pragma unroll 1
  for (int unit = thread; unit < entries + 2; unit += threads) {  // Two more, for read_pairs.
    const auto [run, along] = plan.places.at(min(unit, entries - 1));
    const auto place = static_cast<std::uint16_t>(in_runs[run].place + along);
    table[table_slot<size>(unit)] = place;
    if (size > 1 && unit >= size) table[table_slot<size>(unit - size) + size] = place;
  }
  __syncthreads();

  const auto slot_of = [&](int unit) {
    return table_slot<size>(unit - plan.repeat.period.divide(unit) * plan.repeat.period.value);
  };
#pragma unroll 1
  for (int i = thread; i < out_count * plan.stores.value; i += threads) {
    const int number = plan.stores.divide(i);
    const ListedRun run = out_runs[number];
    const int first = run.first + (i - number * plan.stores.value) * size;
    if (first < 0 || first + size > run.end) continue;
    store_vector(arrays.out + run.start + first,
                 tile.read_pairs(run.place + plan.repeat.before(first), table, slot_of(first)));
  }

  // What is left at the head and the tail of a run leaves unit by unit.
#pragma unroll 1
  for (unsigned i = thread; cuts && i < out_count * unsigned{size}; i += threads) {
    const ListedRun run = out_runs[i / size];
    const int head = run.first < 0 ? min(run.first & (size - 1), run.end) : 0;
    const int tail = min((run.end - run.first) & (size - 1), run.end - max(head, int{run.first}));
#pragma unroll 1
    for (int k = static_cast<int>(i % size); k < head + tail; k += size) {
      const int unit = k < head ? k : run.end - head - tail + k;
      const int place = run.place + plan.repeat.before(unit) + table[slot_of(unit)];
      arrays.out[run.start + unit] = tile[place];
    }
  }
}

}  // namespace dynamic_shared::detail
