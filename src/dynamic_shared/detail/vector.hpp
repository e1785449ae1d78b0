// Sixteen bytes of units: what a thread loads or stores in one instruction.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "tuning.hpp"
#include "vendor.hpp"

namespace dynamic_shared::detail {

constexpr int vector_bytes = 16;  // The widest load or store.

template <typename Unit>
constexpr int per_vector = vector_bytes / int{sizeof(Unit)};

template <typename Unit>
constexpr int per_sector = sector_bytes / int{sizeof(Unit)};

template <typename Unit>
using Word = std::conditional_t<(sizeof(Unit) < 4), std::uint32_t, Unit>;

// Small units stay packed in words: as an array, each byte would take a register of its own.
template <typename Unit>
struct alignas(vector_bytes) Vector {
  static constexpr int per_word = sizeof(Word<Unit>) / sizeof(Unit);
  static constexpr int unit_bits = 8 * sizeof(Unit);

  [[nodiscard]] __device__ Unit get(int k) const {
    return static_cast<Unit>(words[k / per_word] >> (k % per_word * unit_bits));
  }

  // The vector must have started as zeros.
  __device__ void put(int k, Unit unit) {
    words[k / per_word] += Word<Unit>{unit} << (k % per_word * unit_bits);
  }

  Word<Unit> words[per_vector<Word<Unit>>];
};

// Through one 128-bit integer: nvcc can split the store of a struct, even a uint4, into four.
// With `lines`, the address must be in device memory, and a miss fetches so many.
template <int lines = 0, typename Unit>
__device__ Vector<Unit> load_vector(const Unit* address) {
  const auto* const source = reinterpret_cast<const __uint128_t*>(address);
  const __uint128_t bits = lines > 0 ? load_lines < lines == 2 ? 2 : 1 > (source) : *source;
  Vector<Unit> vector;
  memcpy(&vector, &bits, vector_bytes);
  return vector;
}

template <typename Unit>
__device__ void store_vector(Unit* address, const Vector<Unit>& vector) {
  __uint128_t bits;
  memcpy(&bits, &vector, vector_bytes);
  *reinterpret_cast<__uint128_t*>(address) = bits;
}

// Transposes squares whose rows are words: one of 4 x 4 bytes, or two of 2 x 2 halves.
template <typename Unit>
__device__ void turn(std::uint32_t (&words)[4]) {
  const auto trade = [&](int a, int b, unsigned lower, unsigned upper) {
    const std::uint32_t first = words[a], second = words[b];
    words[a] = __byte_perm(first, second, lower);
    words[b] = __byte_perm(first, second, upper);
  };
  if constexpr (sizeof(Unit) == 1) {
    trade(0, 1, 0x6240, 0x7351), trade(2, 3, 0x6240, 0x7351);
    trade(0, 2, 0x5410, 0x7632), trade(1, 3, 0x5410, 0x7632);
  } else {
    trade(0, 1, 0x5410, 0x7632), trade(2, 3, 0x5410, 0x7632);
  }
}

// How many units matrix[position] lies past a multiple of `boundary` units, a power of two.
template <typename Unit>
__device__ int misalignment(const Unit* matrix, std::int64_t position, int boundary) {
  const auto origin =
      static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(matrix) / sizeof(Unit));
  return static_cast<int>((origin + static_cast<unsigned>(position)) & (boundary - 1));
}

}  // namespace dynamic_shared::detail
