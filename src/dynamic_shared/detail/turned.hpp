// A tile of bytes that is filled and read in whole words. The bytes are turned in registers on
// their way in, so that each column of the input lies along the tile, as the output wants it.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdint>

#include "runs.hpp"
#include "tuning.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

// A thread loads a patch at a time. Each of its columns becomes one word of the tile.
constexpr int patch_height = 4, patch_width = 4 * patch_words;

// A word of padding after each patch's columns gives neighbouring patches different banks.
__host__ __device__ inline int column_start(unsigned col, int pitch) {
  return static_cast<int>(col * pitch + col / patch_width * 4);
}

// Run number `run` is a column, from row `lead` on. It may reach back into those rows.
struct Columns {
  int lead, pitch;
  [[nodiscard]] __device__ int index(int run, int unit) const {
    return column_start(run, pitch) + lead + unit;
  }
};

// One run goes through all columns, which are at least a vector high.
struct JoinedColumns {
  Divisor height;
  int pitch;
  [[nodiscard]] __device__ int index(int /*run*/, int unit) const {
    const int col = height.divide(unit);
    return column_start(col, pitch) + unit - col * height.value;
  }
};

struct Turning {
  Turning(int runs, int length) : across(divide_up(length, patch_width)) {
    const int down = divide_up(runs, patch_height);
    step = even_side(down, turn_threads / across.value, 1) * patch_height;
    pitch = (down | 1) * patch_height;  // An odd number of words.
  }
  [[nodiscard]] int threads() const {
    return round_up(step / patch_height * across.value, warp_threads);
  }
  [[nodiscard]] int bytes() const {
    return round_up(column_start(across.value * patch_width, pitch), vector_bytes);
  }

  Divisor across;  // Patches.
  int step;        // Runs that the block loads at once.
  int pitch;
};

class TurnedTile {
 public:
  using Byte = std::uint8_t;
  using Square = std::uint32_t[4];

  __device__ TurnedTile() {
    HIP_DYNAMIC_SHARED(uint4, dynamic_shared_tile)
    words_ = reinterpret_cast<std::uint32_t*>(dynamic_shared_tile);
  }

  __device__ Byte& operator[](int index) const { return reinterpret_cast<Byte*>(words_)[index]; }

  template <typename AnyRuns>
  __device__ void load(const Byte* in, AnyRuns runs, Turning plan, Ends exact) const {
    const int thread = static_cast<int>(threadIdx.x);
    // The last run is repeated until it fills its word.
    const auto address = [&](int run, unsigned col) {
      return in + col + runs.start_of(min(run, runs.count - 1));
    };
    // A patch reads up to a word beyond either side, so it keeps away from an exact end.
    const int begin = exact.head ? min(patch_width, runs.length) : 0;
    const int end = exact.tail ? max((runs.length - 4) & -patch_width, begin) : runs.length;

    const int top = plan.across.divide(thread) * patch_height;
    const int left = (thread - top / patch_height * plan.across.value) * patch_width;
    if (top < plan.step && left >= begin && left < end) {
#pragma unroll 1
      for (int run = top; run < runs.count; run += plan.step) {
        Square patch[patch_words];
#pragma unroll
        for (int row = 0; row < patch_height; ++row) load_row(patch, row, address(run + row, left));
        const int word = (column_start(left, plan.pitch) + run) >> 2;
#pragma unroll
        for (int col = 0; col < patch_width; ++col) {
          if (col % 4 == 0) turn<Byte>(patch[col / 4]);
          words_[word + col * (plan.pitch >> 2)] = patch[col / 4][col % 4];
        }
      }
    }

    // The columns that it kept away from move byte by byte.
    const unsigned rest = begin + runs.length - end;
    if (rest == 0) return;
    const auto col = [&](int i) { return (i % rest + end) % runs.length; };
    move_units<turn_byte_loads>(
        thread, static_cast<int>(rest * ((runs.count + patch_height - 1) & -patch_height)),
        static_cast<int>(blockDim.x), [&](int i) { return *address(i / rest, col(i)); },
        [&](int i, Byte byte) { (*this)[column_start(col(i), plan.pitch) + i / rest] = byte; });
  }

  [[nodiscard]] __device__ Vector<Byte> read(Columns layout, int run, int first) const {
    return read_between(layout.index(run, first), 0, vector_bytes);
  }

  // The first `cut` bytes come from one column, and the rest from the next.
  [[nodiscard]] __device__ Vector<Byte> read(JoinedColumns layout, int run, int first) const {
    const int next = layout.height.divide(first) + 1, cut = next * layout.height.value - first;
    Vector<Byte> vector = read_between(layout.index(run, first), 0, min(cut, vector_bytes));
    if (cut >= vector_bytes) return vector;
    const Vector<Byte> rest =
        read_between(column_start(next, layout.pitch) - cut, cut, vector_bytes);
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const unsigned kept = __funnelshift_lc(~0U, 0, max(8 * cut - 32 * k, 0));
      vector.words[k] = (vector.words[k] & kept) | (rest.words[k] & ~kept);
    }
    return vector;
  }

 private:
  // A row of a patch, by way of the aligned words around it.
  __device__ static void load_row(Square (&patch)[patch_words], int row, const Byte* address) {
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    const auto* const aligned = reinterpret_cast<const std::uint32_t*>(number / 4 * 4);
    std::uint32_t words[patch_words + 1];
#pragma unroll
    for (int k = 0; k <= patch_words; ++k) words[k] = load_line(aligned + k);
#pragma unroll
    for (int k = 0; k < patch_words; ++k) {
      patch[k][row] = __funnelshift_r(words[k], words[k + 1], 8 * static_cast<unsigned>(number));
    }
  }

  // Bytes `begin` to `end` of the vector at any index. No other word of the tile is read.
  [[nodiscard]] __device__ Vector<Byte> read_between(int index, int begin, int end) const {
    const int offset = index & 3;
    std::uint32_t words[5] = {};
#pragma unroll
    for (int k = 0; k < 5; ++k) {
      if (4 * k + 4 > begin + offset && 4 * k < end + offset) words[k] = words_[(index >> 2) + k];
    }
    Vector<Byte> vector;
#pragma unroll
    for (int k = 0; k < 4; ++k)
      vector.words[k] = __funnelshift_r(words[k], words[k + 1], 8 * index);
    return vector;
  }

  std::uint32_t* words_;
};

}  // namespace dynamic_shared::detail
