// Every value that was chosen for speed, on an H100 and an H200. Alignments and those marked so
// must be powers of two; then no value makes a result wrong. A tile too large for a block fails to
// launch, which the test EveryPlanFitsABlock finds. `make bench` and its sweep judge a change.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>

#include "arithmetic.hpp"

namespace dynamic_shared::detail {

// The hardware. These are powers of two.
constexpr int sector_bytes = 32;  // The smallest piece of device memory that is written whole.
constexpr int line_bytes = 128;   // A cache line.
constexpr int bank_bytes = 128;   // All the banks of shared memory, once each.
constexpr int warp_threads = 32;  // Only rounds the size of a block, so any warp size is served.

constexpr int most_shared_bytes = 48 * 1024;  // For a block, on any GPU and with no opt-in.

// A thread issues all its vector loads before it waits for the first. More would need registers
// that cost as many threads as they save.
constexpr int loads_per_thread = 4;

// Tiles share lines of the cache with their neighbours, so a miss fetches a whole one. In place,
// rows are shorter, and gain from two.
constexpr int fetched_lines = 1, mirror_fetched_lines = 2;

// So many blocks of these sizes should fit a processor, which sets each kernel's registers. Bytes
// take the most instructions and want every thread, where they can have them without spilling.
constexpr int least_blocks = 2;
constexpr int most_threads = 1024, stack_threads = 768;
template <typename Unit>
constexpr int gather_threads = sizeof(Unit) == 1 ? most_threads : 768;
template <bool dense_bytes>
constexpr int scatter_threads = dense_bytes ? most_threads : 768;

// Only bytes repay a second, leaner build of a kernel for its commonest case.
template <typename Unit>
constexpr bool has_lean_kernels = sizeof(Unit) == 1;

// Single units that a thread loads before it waits: as many as fit without spilling registers.
constexpr int stack_unit_loads = 4;
template <typename Unit, bool split>
constexpr int mirror_unit_loads = sizeof(Unit) > 2 ? 2 : (sizeof(Unit) == 1 && !split ? 8 : 4);

// In place, a block holds two tiles, and more blocks would leave too little room for the L1 cache.
constexpr int mirror_threads = 512;

// A multiple of 8. Oblong tiles lose 0.01 to 0.03, and a side under 8 would leave threads idle.
constexpr int squares_per_side = 16;
constexpr int fewest_squares = 8;

// A power of two. At 16, bytes would need a tile of 64 KiB, which some GPUs lack.
constexpr int square_columns_per_round = 8;

// 64 bytes in flight for each thread, or as many units as it has registers for.
constexpr int direct_threads = 256;
template <typename Unit>
constexpr int direct_loads = std::min(16, 64 / int{sizeof(Unit)});

// For a turned tile. Wider patches cost registers, and so threads. Narrower ones cost instructions.
constexpr int patch_words = 2;
constexpr int turn_threads = 512;
constexpr int turn_byte_loads = 4;

// With fewer rows `scatter` is faster, and with fewer columns `gather`. It needs 16 rows at least.
constexpr bool suits_turn(std::int64_t rows, std::int64_t cols) {
  return rows >= 128 && cols >= 96;
}

// Four such matrices still fit a tile that needs no opt-in.
constexpr int bundle_most_bytes = 12000;

// In a shorter run, most vectors are cut by its ends.
constexpr int shortest_run_bytes = 64;

// In a stack with shorter columns, neighbouring threads read about as far apart as they write.
constexpr int short_column_vectors = 2;

// A tile's side is rounded to whole sectors only if that changes things by at most a quarter.
constexpr bool cheap_to_round(std::int64_t amount, std::int64_t change) {
  return 4 * change <= amount;
}

// A matrix of at most this many tiles across is cut evenly. Narrow tiles may grow by half for that.
constexpr int few_tiles = 8;
constexpr int widest_tile(int usual_width) {
  return usual_width * 3 / 2;
}

// Blocks that walk down the whole input write adjacent output, which memory likes best. But
// the lines that a column of tiles shares with the next must stay in the cache meanwhile. If they
// cannot, blocks walk across short rows, and down long ones for a band at a time.
struct Bands {
  int cached_bytes = 9 << 20, band_bytes = 3 << 20;

  [[nodiscard]] int rows(std::int64_t height, std::int64_t row_bytes, std::int64_t run_bytes,
                         bool runs_share_lines) const {
    if (!runs_share_lines || height <= cached_bytes / run_bytes) return INT_MAX;
    return row_bytes <= 16384 ? 1 : static_cast<int>(band_bytes / run_bytes);
  }
};

// Output rows with gaps that hold too few whole vectors to be worth gathering.
constexpr bool scatter_despite_gaps(std::int64_t row_bytes, std::int64_t gap_bytes) {
  return row_bytes <= 32 || (row_bytes <= 64 && gap_bytes <= 16);
}

// Those leave unit by unit, and twice the threads that load them gain 0.08.
constexpr int gapped_threads(int loading_threads) {
  return std::min(2 * loading_threads, scatter_threads<false>);
}

// Lanes idle over a gap no longer than the row, so that a single store covers each sector.
constexpr int most_lanes_per_unit = 2;

// A sector that is partly written must be read first. A warp's store of small units covers too few
// sectors to keep those reads going, so they are fetched ahead. Wider units need no such help.
template <typename Unit>
constexpr bool prefetch_output = sizeof(Unit) < 4;

// The search for an overlap gives up after some milliseconds, and the call is refused.
constexpr int overlap_tries = 1 << 22;

// The values that depend on the call.
struct Tuning {
  int tile_bytes, least_tile_bytes, gapped_tile_bytes;
  int direct_above_bytes;
  int squares_alignment_bytes;
  int stack_below_bytes, dense_stack_below_bytes;
  int scatter_rows;
  int turn_tile_bytes, turn_width, least_turn_width;
  int gather_width, gather_height;
  bool gather_shifts;
  int mirror_side;
  Bands bands;
};

// `aligned` says that the output's rows start on cache lines.
inline Tuning tuning_for(std::int64_t element_bytes, std::int64_t total_bytes, bool aligned) {
  Tuning tuning{};

  // A small job gets small tiles, so that there are enough to occupy the whole GPU. A large one
  // needs 16 KiB in each to keep enough loads going. With its slack, no tile needs an opt-in.
  tuning.tile_bytes = static_cast<int>(std::clamp<std::int64_t>(total_bytes / 1024, 8192, 32768));
  tuning.least_tile_bytes = std::min(tuning.tile_bytes, 16384);
  tuning.gapped_tile_bytes = std::min(tuning.tile_bytes, 24576);  // So that its threads can double.
  const bool small_job = tuning.tile_bytes < 16384;

  // A shifted tile needs up to 33 elements. Beyond that, an element can go without a tile, unless
  // it moves in single bytes, which are slow that way.
  tuning.gather_shifts = element_bytes <= 1024;
  tuning.direct_above_bytes = element_bytes % 2 == 0 ? 1024 : 16384;
  if (element_bytes > tuning.direct_above_bytes) return tuning;
  const auto bytes = static_cast<int>(element_bytes);
  const bool one_unit = 16 % bytes == 0;

  // Gathering wide elements is cheap, so for them squares win only where no tile is ragged.
  tuning.squares_alignment_bytes = bytes < 4 ? sector_bytes : 256;

  // From here on a matrix keeps a block busy alone, and the other kernels index more cheaply.
  tuning.stack_below_bytes = one_unit ? 4096 : 12288;
  tuning.dense_stack_below_bytes =
      at_most(tuning.tile_bytes, bytes < 4 ? bundle_most_bytes : INT_MAX);

  // With more rows, a tile that holds them all is too narrow to read well.
  tuning.scatter_rows = std::min(bytes < 3 ? 320 : 160, 2048 / bytes);

  // A ragged row touches one line more than it fills, so a tile of short rows burdens the cache.
  // A halo does too. Bytes have one of up to 31 rows, and need height to make up for it.
  const int row_bytes = one_unit ? (bytes == 1 ? 128 : bytes < 8 ? 256 : 512) : 384;
  tuning.gather_width = std::clamp((small_job ? 512 : row_bytes) / bytes, 1, 128);
  tuning.gather_height = bytes == 1 ? 224 : one_unit ? 64 : 32;
  if (!aligned && (bytes == 4 || bytes == 8)) tuning.gather_height = 288 / bytes;

  // A turned tile wants both sides long. It rather holds whole columns, down to the least width.
  tuning.turn_tile_bytes = tuning.tile_bytes + 10000;
  tuning.turn_width = small_job ? 128 : 192;
  tuning.least_turn_width = 80;
  if (bytes == 1) tuning.bands.cached_bytes = 5 << 20;  // Its short rows share more of their lines.

  // The largest pair of tiles that needs no opt-in, since their edges are what costs. Aligned rows
  // do better still with sides that stay on lines.
  int side = 128;
  while (side * side * bytes > 18 * 1024) side -= aligned ? side / 2 : side > 16 ? 16 : 1;
  tuning.mirror_side = side;
  return tuning;
}

// The rest is for `lookup`. Units under 8 bytes take more instructions, and want every thread.
template <typename Unit>
constexpr int lookup_threads = sizeof(Unit) < 8 ? most_threads : 768;

// The planner tries so many swizzles, on so many warps.
constexpr int swizzles_tried = 7;
template <typename Unit>
constexpr int warps_sampled = sizeof(Unit) < 4 ? 4 : 1;

// The shorter the output's runs, the more their cut sectors cost, and the more halo they repay.
constexpr bool halo_pays(int halo, int height, int cell_bytes) {
  return halo * (height * cell_bytes < 512 ? 3 : 5) <= height;
}

// A run of the input shorter than a line shares it with the next, which must come while it is
// cached.
constexpr bool batch_by_input(std::size_t run_bytes) {
  return run_bytes < line_bytes;
}

// Lengths count units. A counter has digits for those below 2^15.
struct LookupTuning {
  int unit_bytes;
  std::int64_t size;  // Of the array. A small one gets small tiles, as a small job does.
  int tile_vectors = std::max(at_most(2048, size* unit_bytes / 8192), 512);
  int usual_in_run = (unit_bytes == 1 ? 128 : 256) / unit_bytes;
  // The input's runs take axes first, up to this length. If that leaves the output's runs short,
  // they make do with less.
  int least_in_run = (unit_bytes < 4 ? 128 : 192) / unit_bytes;
  int short_out_run = 384 / unit_bytes, lesser_in_run = 48 / unit_bytes;
  int table_size = std::min(1024, 4096 / unit_bytes);              // Every block fills it anew.
  int out_goal = 4096 / unit_bytes, in_goal = 16384 / unit_bytes;  // Longer ones gain nothing.
  Bands bands{};

  // What a tile holds, if each of its runs wastes two vectors.
  [[nodiscard]] int volume(int run) const {
    return tile_vectors * run * 16 / (run * unit_bytes + 32);
  }
};

}  // namespace dynamic_shared::detail
