// The kernel for any permutation. It is `gather` for rows and columns that are made of several
// axes, and so lie at uneven distances. Each block first lists its runs, and makes a table of where
// the units of an output run lie in the tile. From then on it looks those places up.
#pragma once

#include "box.hpp"
#include "runs.hpp"
#include "tiling.hpp"
#include "turned.hpp"

namespace dynamic_shared::detail {

struct LookupPlan {
  Tiling tiling;
  int halo;
  bool cuts;              // An end of an output run may cut a vector.
  bool turned;            // The tile is a TurnedTile, and needs no table.
  Divisor loads, stores;  // Vectors for each run of a tile.
  int list_at, table_at;  // In shared memory, counted in vectors.
  Jump<int> repeat;       // After its period, the table serves again for places further on.
  Swizzle swizzle;
  Turning turning;
  Box box;
};

// The input's runs.
struct ListedRuns {
  static constexpr bool evenly_spaced = false;
  const ListedRun* list;
  int count, length;

  // A thread with no vector to load may ask for a run beyond the last.
  [[nodiscard]] __device__ std::int64_t start_of(int run) const {
    return list[min(run, count - 1)].start;
  }
};

// A line of the table holds the places of two vectors, so that those of any one lie side by side.
// An odd number of words keeps neighbouring lines in different banks.
template <int size>
__host__ __device__ int table_slot(unsigned unit) {
  return size == 1 ? unit : unit / size * (2 * size + 2) + unit % size;
}

template <int size>
__device__ void fill_table(std::uint16_t* table, int entries, const Counter<16>& places,
                           const ListedRun* rows) {
  const int thread = static_cast<int>(threadIdx.x), threads = static_cast<int>(blockDim.x);
#pragma unroll 1
  for (int unit = thread; unit < entries + 2; unit += threads) {  // read_pairs reads two more.
    const auto [run, along] = places.at(min(unit, entries - 1));
    const auto place = static_cast<std::uint16_t>(rows[run].place + along);
    table[table_slot<size>(unit)] = place;
    if (size > 1 && unit >= size) table[table_slot<size>(unit - size) + size] = place;
  }
}

// Stores the output's runs. What is left at the head and the tail of one leaves unit by unit. Both
// readers take a run's place and the number of a unit.
template <typename Unit, typename ReadVector, typename ReadUnit>
__device__ void store_listed(Unit* out, const ListedRun* list, int count, Divisor vectors,
                             bool cuts, ReadVector read_vector, ReadUnit read_unit) {
  constexpr int size = per_vector<Unit>;
  const int thread = static_cast<int>(threadIdx.x), threads = static_cast<int>(blockDim.x);
#pragma unroll 1
  for (int i = thread; i < count * vectors.value; i += threads) {
    const int number = vectors.divide(i);
    const ListedRun run = list[number];
    const int first = run.first + (i - number * vectors.value) * size;
    if (first < 0 || first + size > run.end) continue;
    store_vector(out + run.start + first, read_vector(run.place, first));
  }

  if (!cuts) return;
#pragma unroll 1
  for (unsigned i = thread; i < count * unsigned{size}; i += threads) {
    const ListedRun run = list[i / size];
    const int head = run.first < 0 ? min(run.first & (size - 1), run.end) : 0;
    const int tail = min((run.end - run.first) & (size - 1), run.end - max(head, int{run.first}));
#pragma unroll 1
    for (int k = static_cast<int>(i % size); k < head + tail; k += size) {
      const int unit = k < head ? k : run.end - head - tail + k;
      out[run.start + unit] = read_unit(run.place, unit);
    }
  }
}

template <typename Unit, bool turned>
__global__ void __launch_bounds__(lookup_threads<Unit>, resident_blocks)
    lookup_kernel(Job<Unit, true> job, LookupPlan plan) {
  HIP_DYNAMIC_SHARED(uint4, dynamic_shared_tile)
  constexpr int size = per_vector<Unit>, sector = per_sector<Unit>;
  const Box& box = plan.box;
  Unit* const out = job.out.data;
  const int thread = static_cast<int>(threadIdx.x), threads = static_cast<int>(blockDim.x);
  const Corner corner = plan.tiling.corner();
  const int halo = corner.top == 0 ? 0 : plan.halo;
  const std::int64_t top = corner.top - halo;
  if (corner.matrix >= box.batch.count || top >= box.rows) return;  // The whole block leaves.
  const int height = extent(top, halo + plan.tiling.height, box.rows);
  const int width = extent(corner.left, plan.tiling.width, box.cols);
  const int columns = box.out.count * width;

  // The first threads list the input's runs, and the last threads the output's.
  auto* const list = reinterpret_cast<ListedRun*>(dynamic_shared_tile + plan.list_at);
  const ListedRuns rows{list + columns, box.in.count * (box.tall ? 1 : height),
                        box.in.length * (box.tall ? height : width)};
  if (thread < rows.count) {
    const std::int64_t start = box.batch.at(corner.matrix).in +
                               box.in.starts.at((box.tall ? 0 : top) * box.in.count + thread).in +
                               (box.tall ? top : corner.left) * box.in.length;
    const int place = thread * plan.loads.value * size + misalignment(job.in.data, start, size);
    list[columns + thread] = {start, static_cast<std::uint16_t>(place), 0, 0};
  }
  if (const int i = threads - 1 - thread; i < columns) {
    const Offsets col = box.out.starts.at(corner.left * box.out.count + i);
    const std::int64_t start = box.batch.at(corner.matrix).out + col.out + top * box.out.length;
    // As in `gather`, a halo lets both ends of the run move back to the start of a sector.
    const auto back = [&](int unit) { return unit - misalignment(out, start + unit, sector); };
    const int end = back((halo + plan.tiling.height) * box.out.length);
    list[i] = {start, static_cast<std::uint16_t>(col.in - corner.left * box.in.length),
               static_cast<std::int16_t>(back(halo * box.out.length)),
               min(plan.halo > 0 ? end : INT_MAX, height * box.out.length)};
  }
  __syncthreads();

  const Ends exact{rows.start_of(0) < size,
                   rows.start_of(rows.count) + rows.length + size > box.size};
  const bool cuts = plan.cuts && (halo == 0 || height < halo + plan.tiling.height);
  if constexpr (turned) {
    const TurnedTile tile;
    const Columns layout{0, plan.turning.pitch};
    tile.load(job.in.data, rows, plan.turning, exact);
    __syncthreads();
    store_listed(
        out, list, columns, plan.stores, cuts,
        [&](int place, int first) { return tile.read(layout, place, first); },
        [&](int place, int unit) { return tile[layout.index(place, unit)]; });
  } else {
    const Tile<Unit> tile(plan.swizzle);
    load(tile, AlongList{rows.list}, job.in.data, rows, Cover{plan.loads, size}, exact);
    auto* const table = reinterpret_cast<std::uint16_t*>(dynamic_shared_tile + plan.table_at);
    const Divisor period = plan.repeat.period;
    fill_table<size>(table, min(height * box.out.length, period.value + size - 1), box.places,
                     rows.list);
    __syncthreads();

    // A run's unit lies in the tile at base + table[slot].
    const auto base = [&](int place, int unit) { return place + plan.repeat.before(unit); };
    const auto slot = [&](int unit) {
      return table_slot<size>(unit - period.divide(unit) * period.value);
    };
    store_listed(
        out, list, columns, plan.stores, cuts,
        [&](int place, int first) {
          return tile.read_pairs(base(place, first), table, slot(first));
        },
        [&](int place, int unit) { return tile[base(place, unit) + table[slot(unit)]]; });
  }
}

}  // namespace dynamic_shared::detail
