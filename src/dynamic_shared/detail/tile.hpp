// The tile in dynamic shared memory, and the layouts in which a run of device memory can lie in it.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "arithmetic.hpp"
#include "tuning.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

// Run number `run` is a row of the tile.
struct Along {
  int origin, pitch;
  [[nodiscard]] __device__ int index(int run, int unit) const {
    return origin + run * pitch + unit;
  }
};

template <typename Layout>
inline constexpr bool lies_along = std::is_same_v<Layout, Along>;

// A run that has no neighbours at an even distance, as a block lists it in shared memory.
struct alignas(vector_bytes) ListedRun {
  std::int64_t start;
  std::uint16_t place;  // In the tile.
  std::int16_t first;   // An output run's vectors go from this unit, which can be negative,
  int end;              // up to this one.
};

// Run number `run` is a row of the tile too, but starts where the list says.
struct AlongList {
  const ListedRun* list;
  [[nodiscard]] __device__ int index(int run, int unit) const { return list[run].place + unit; }
};

// After every `period` units of a run, their place jumps `distance` further.
template <typename Index>
struct Jump {
  Jump(int units, Index by) : period(units), distance(by) {
    for (int unit = units; unit < vector_bytes; unit += units) pattern |= 1U << unit;
  }

  // The sum of the jumps up to `unit`.
  [[nodiscard]] __device__ Index before(int unit) const {
    return static_cast<unsigned>(period.divide(unit)) * distance;
  }

  // Bit k says whether a jump follows unit first + k. So one division serves a whole vector.
  [[nodiscard]] __device__ unsigned after(int first) const {
    const int due = min((period.divide(first) + 1) * period.value - first - 1, vector_bytes);
    return (pattern << due) + (1U << due);
  }

  Divisor period;
  Index distance;
  unsigned pattern = 0;  // The later jumps in a vector, counted from its first.
};

// Run number `run` is a column of the tile, from row `lead` on. It may reach back into those rows.
template <bool split>
struct Across {
  int origin, lead;
  Jump<int> next_row;  // After the last part of each element.

  [[nodiscard]] __device__ int index(int run, int unit) const {
    if constexpr (!split) return origin + run + (lead + unit) * (1 + next_row.distance);
    const int parts = next_row.period.value;
    return origin + (run + lead) * parts + unit + next_row.before(lead * parts + unit);
  }

  [[nodiscard]] __device__ unsigned jumps_after(int first) const {
    return split ? next_row.after(lead * next_row.period.value + first) : ~0U;
  }

  // From unit first + k to the next.
  [[nodiscard]] __device__ int step(int first, int k) const {
    return (jumps_after(first) >> k & 1) != 0 ? 1 + next_row.distance : 1;
  }
};

// Neighbouring threads work on neighbouring vectors, so across the tile they are a multiple of 16
// bytes apart, and would share at most 8 of the 32 banks. XOR-ing the address bits that tell such
// threads apart into the bank number spreads them over all 32, which leaves few conflicts.
struct Swizzle {
  int shift, mask;
};

template <typename Unit, bool split = false>
Swizzle swizzle_for(int pitch) {
  // Each factor of two in the pitch halves the banks that those threads reach. Down a column of
  // split elements they are fewer rows apart, and high bits do not tell them apart.
  const int twos = std::min(__builtin_ctz(static_cast<unsigned>(pitch)), split ? 4 : 31);
  const int word_bytes = sizeof(Word<Unit>);
  const int first_differing_bit = twos < 3 ? 7 : 4 + twos;
  const int crowded_bytes = twos < 3 ? vector_bytes << twos : bank_bytes;
  return {first_differing_bit - __builtin_ctz(word_bytes),
          (crowded_bytes - word_bytes) / int{sizeof(Unit)}};
}

// The swizzle moves words within a row of banks, so the last such row must be there whole.
template <typename Unit>
int tile_bytes(int units) {
  return round_up(units * int{sizeof(Unit)}, bank_bytes);
}

// For a picture of rows that lie `ld` apart. No two rows share a vector, and the pitch equals `ld`
// modulo a vector, so that an aligned vector stays aligned in the tile.
template <typename Unit>
int pitch_for(int row_length, std::int64_t ld) {
  const int least = row_length + per_vector<Unit> - 1;
  return least + static_cast<int>((ld - least) & (per_vector<Unit> - 1));
}

template <typename Unit>
class Tile {
 public:
  __device__ explicit Tile(Swizzle swizzle) : swizzle_(swizzle) {
    // One type serves every instantiation, and uint4 brings the alignment.
    HIP_DYNAMIC_SHARED(uint4, dynamic_shared_tile)
    units_ = reinterpret_cast<Unit*>(dynamic_shared_tile);
  }

  __device__ Unit& operator[](int index) const { return units_[swizzled(index)]; }

  // Along a row, small units move a word at a time. In any other layout they move one by one.
  template <typename Layout>
  __device__ void write(Layout layout, int run, int first, const Vector<Unit>& vector) const {
    int index = layout.index(run, first);
#pragma unroll
    for (int k = 0; k < (lies_along<Layout> ? words : per_vector<Unit>); ++k) {
      if constexpr (lies_along<Layout>) {
        word(index, k) = vector.words[k];
      } else {
        (*this)[index] = vector.get(k);
        index += layout.step(first, k);
      }
    }
  }

  // The swizzle shuffles a vector's words. Done in registers, that costs arithmetic, but leaves a
  // single store, which has no conflicts whatever the swizzle.
  __device__ void write(AlongList layout, int run, int first, Vector<Unit> vector) const {
    const int index = swizzled(layout.index(run, first));
#pragma unroll
    for (int bit = 1; bit < words; bit *= 2) {
      const Vector<Unit> before = vector;
#pragma unroll
      for (int k = 0; k < words; ++k) {
        const Word<Unit> same = before.words[k], other = before.words[k ^ bit];
        vector.words[k] = (index & bit * Vector<Unit>::per_word) != 0 ? other : same;
      }
    }
    store_vector(units_ + (index & -per_vector<Unit>), vector);
  }

  template <typename Layout>
  [[nodiscard]] __device__ Vector<Unit> read(Layout layout, int run, int first) const {
    Vector<Unit> vector{};
    int index = layout.index(run, first);
#pragma unroll
    for (int k = 0; k < (lies_along<Layout> ? words : per_vector<Unit>); ++k) {
      if constexpr (lies_along<Layout>) {
        vector.words[k] = word(index, k);
      } else {
        vector.put(k, (*this)[index]);
        index += layout.step(first, k);
      }
    }
    return vector;
  }

  // The units at base + table[slot + k]. Each word of the table serves two of them at once.
  [[nodiscard]] __device__ Vector<Unit> read_pairs(unsigned base, const std::uint16_t* table,
                                                   int slot) const {
    const auto* const pairs = reinterpret_cast<const std::uint32_t*>(table) + (slot >> 1);
    constexpr unsigned bytes = sizeof(Unit);
    const auto at_byte = [&](unsigned byte) {
      return *reinterpret_cast<const Unit*>(reinterpret_cast<const char*>(units_) + byte);
    };
    const unsigned masks = (swizzle_.mask * bytes & 0xFFFF >> swizzle_.shift) * 0x10001;
    Vector<Unit> vector{};
    if (per_vector<Unit> == 1) vector.put(0, (*this)[base + table[slot]]);
#pragma unroll
    for (int k = 0; k < per_vector<Unit> / 2; ++k) {
      unsigned pair = (__funnelshift_r(pairs[k], pairs[k + 1], slot * 16) + base * 0x10001) * bytes;
      pair ^= pair >> swizzle_.shift & masks;
      vector.put(2 * k, at_byte(pair & 0xFFFF));
      vector.put(2 * k + 1, at_byte(pair >> 16));
    }
    return vector;
  }

 private:
  [[nodiscard]] __device__ int swizzled(int index) const {
    return index ^ (index >> swizzle_.shift & swizzle_.mask);
  }

  // Word k of the aligned vector at `index`. All its words get the same swizzle.
  [[nodiscard]] __device__ Word<Unit>& word(int index, int k) const {
    return reinterpret_cast<Word<Unit>&>(units_[swizzled(index) ^ k * Vector<Unit>::per_word]);
  }

  static constexpr int words = per_vector<Word<Unit>>;
  Unit* units_;
  Swizzle swizzle_;
};

}  // namespace dynamic_shared::detail
