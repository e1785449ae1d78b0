// One transpose as the kernels see it, and the grid of tiles that covers it.
//
// Addresses count in units. A unit is an element, unless a pointer is less aligned than the
// element is wide: then each element moves as several `parts`, one unit each.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace dynamic_shared::detail {

constexpr int largest_tile_budget = 32 * 1024;  // With its slack, a tile then needs no opt-in.

// A small matrix gets small tiles, so that there are enough to occupy the whole GPU.
constexpr int tile_budget_for(std::size_t matrix_bytes) {
  return static_cast<int>(std::clamp<std::size_t>(matrix_bytes / 1024, 8192, largest_tile_budget));
}

template <typename Unit, int parts>
struct Job {
  static constexpr int element_bytes = sizeof(Unit) * parts;

  Unit* out;
  std::int64_t out_ld;  // In units.
  const Unit* in;
  std::int64_t in_ld;
  std::int64_t rows, cols;  // In elements.
  int tile_budget;          // The bytes of the matrix that one tile should hold at most.

  // Consecutive blocks walk down the input, so that they write adjacent output, unless its rows are
  // short: then walking across keeps what neighbours share in the cache.
  [[nodiscard]] bool across_first() const { return cols < rows && cols * element_bytes <= 8192; }

  [[nodiscard]] __device__ std::int64_t in_size() const {
    return (rows - 1) * in_ld + cols * parts;
  }
};

template <typename Count, typename Size>
constexpr auto divide_up(Count count, Size divisor) {
  return (count + divisor - 1) / divisor;
}

constexpr int round_up(int count, int multiple) {
  return divide_up(count, multiple) * multiple;
}

// The multiple of `multiple` that cuts `length` most evenly, without passing `most` if possible.
inline int even_side(std::int64_t length, int most, int multiple) {
  const std::int64_t tiles = divide_up(length, std::max(most / multiple, 1) * multiple);
  return round_up(static_cast<int>(divide_up(length, tiles)), multiple);
}

// How much of a side of `end` elements lies in the tile that starts at `start`.
__device__ inline int extent(std::int64_t start, int tile_side, std::int64_t end) {
  return end - start < tile_side ? static_cast<int>(end - start) : tile_side;
}

struct Tiling {
  int height, width;  // Of a tile, in elements of the input.
  bool across_first;

  // y stops at 65,535, so it carries into z. That can leave a few blocks beyond the matrix.
  [[nodiscard]] dim3 grid(std::int64_t rows, std::int64_t cols) const {
    const std::int64_t down = divide_up(rows, height);
    const std::int64_t across = divide_up(cols, width);
    const std::int64_t slow = across_first ? down : across;
    const auto layers = static_cast<int>(divide_up(slow, 65535));
    return {static_cast<unsigned>(across_first ? across : down),
            static_cast<unsigned>(divide_up(slow, layers)), static_cast<unsigned>(layers)};
  }

  [[nodiscard]] __device__ std::int64_t top() const { return position(!across_first) * height; }
  [[nodiscard]] __device__ std::int64_t left() const { return position(across_first) * width; }

 private:
  __device__ static std::int64_t position(bool fast) {
    return fast ? blockIdx.x : blockIdx.z * gridDim.y + blockIdx.y;
  }
};

}  // namespace dynamic_shared::detail
