// The tile in dynamic shared memory, and the two directions in which a vector can lie in it.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "job.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

// Run number `run` is a row of the tile.
struct Along {
  int origin, pitch;
  [[nodiscard]] __device__ int index(int run, int unit) const {
    return origin + run * pitch + unit;
  }
};

// Run number `run` is a column of the tile.
template <int parts>
struct Across {
  int origin, pitch;
  [[nodiscard]] __device__ int index(int run, int unit) const {
    const int part = unit & (parts - 1);  // Unlike %, right for a negative unit too.
    return origin + (unit - part) / parts * pitch + run * parts + part;
  }
};

// Neighbouring threads work on neighbouring vectors, so across the tile they are a multiple of 16
// bytes apart, and would share at most 8 of the 32 banks. XOR-ing the address bits that tell such
// threads apart into the bank number spreads them over all 32, which leaves few conflicts.
struct Swizzle {
  int shift, mask;
};

template <typename Unit>
Swizzle swizzle_for(int pitch) {
  // Each factor of two in the pitch halves the banks that those threads reach.
  const int twos = __builtin_ctz(static_cast<unsigned>(pitch));
  const int word_bytes = sizeof(Word<Unit>);
  const int first_differing_bit = twos < 3 ? 7 : 4 + twos;
  const int crowded_bytes = twos < 3 ? vector_bytes << twos : 128;
  return {first_differing_bit - __builtin_ctz(word_bytes),
          (crowded_bytes - word_bytes) / int{sizeof(Unit)}};
}

// The swizzle moves words within 128 bytes, so the last 128 must be there whole.
template <typename Unit>
std::size_t tile_bytes(int units) {
  return static_cast<std::size_t>(round_up(units * int{sizeof(Unit)}, 128));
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

  // Along a row, small units lie side by side and move a word at a time.
  __device__ void write(Along layout, int run, int first, const Vector<Unit>& vector) const {
#pragma unroll
    for (int k = 0; k < per_vector<Word<Unit>>; ++k) {
      word(layout.index(run, first), k) = vector.words[k];
    }
  }

  [[nodiscard]] __device__ Vector<Unit> read(Along layout, int run, int first) const {
    Vector<Unit> vector;
#pragma unroll
    for (int k = 0; k < per_vector<Word<Unit>>; ++k) {
      vector.words[k] = word(layout.index(run, first), k);
    }
    return vector;
  }

  template <int parts>
  __device__ void write(Across<parts> layout, int run, int first,
                        const Vector<Unit>& vector) const {
#pragma unroll
    for (int k = 0; k < per_vector<Unit>; ++k) {
      (*this)[layout.index(run, first + k)] = vector.get(k);
    }
  }

  template <int parts>
  [[nodiscard]] __device__ Vector<Unit> read(Across<parts> layout, int run, int first) const {
    Vector<Unit> vector{};
#pragma unroll
    for (int k = 0; k < per_vector<Unit>; ++k) vector.put(k, (*this)[layout.index(run, first + k)]);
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

  Unit* units_;
  Swizzle swizzle_;
};

}  // namespace dynamic_shared::detail
