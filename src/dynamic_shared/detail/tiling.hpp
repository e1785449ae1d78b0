// The grid of blocks, and the tile that each block takes.
#pragma once

#include <hip/hip_runtime.h>

#include <climits>
#include <cstdint>

#include "arithmetic.hpp"
#include "job.hpp"
#include "tuning.hpp"

namespace dynamic_shared::detail {

// On AMD, blocks x threads must stay below 2^32 along x, so a long grid folds into y. That can add
// a few spare blocks at the end.
inline dim3 grid_of(std::int64_t blocks) {
  const std::int64_t layers = divide_up(blocks, UINT32_MAX / 1024);
  return {static_cast<unsigned>(divide_up(blocks, layers)), static_cast<unsigned>(layers)};
}

__device__ inline unsigned block_number() {
  return blockIdx.y * gridDim.x + blockIdx.x;
}

// How much of a side of `end` elements lies in the tile that starts at `start`.
__device__ inline int extent(std::int64_t start, int tile_side, std::int64_t end) {
  return end - start < tile_side ? static_cast<int>(end - start) : tile_side;
}

// A tile's first element in the input. A spare block's lies beyond the batch or below the matrix.
struct Corner {
  std::int64_t matrix, top, left;
};

// Blocks walk down a band of the input's rows, a column of tiles at a time, then go on to the next
// band, and then to the next matrix. In a band one tile high, they simply walk across.
class Tiling {
 public:
  Tiling(std::int64_t rows, std::int64_t cols, int tile_height, int tile_width, int band_rows)
      : height(tile_height),
        width(tile_width),
        down_(even_side(divide_up(rows, height), band_rows / height, 1)),
        across_(divide_up(cols, width)),
        bands_(divide_up(rows, std::int64_t{height} * down_.value)) {}

  template <typename Unit, bool split>
  Tiling(const Job<Unit, split>& job, const Tuning& tuning, int tile_height, int tile_width,
         int extra_rows = 0)
      : Tiling(job.rows + extra_rows, job.cols, tile_height, tile_width,
               tuning.bands.rows(job.rows, job.cols * job.element_bytes(),
                                 tile_width * job.element_bytes(),
                                 !job.in.rows_start_on(line_bytes, tile_width * job.parts()))) {}

  [[nodiscard]] dim3 grid(std::int64_t batch) const {
    return grid_of(batch * bands_.value * across_.value * down_.value);
  }

  [[nodiscard]] __device__ Corner corner() const {
    unsigned number = block_number();
    const unsigned down = down_.take_digit(number);
    const std::int64_t across = across_.take_digit(number);
    const std::int64_t row = bands_.take_digit(number) * down_.value + down;
    return {number, row * static_cast<unsigned>(height), across * static_cast<unsigned>(width)};
  }

  int height, width;  // Of a tile, in elements of the input.

 private:
  WideDivisor down_, across_, bands_;
};

}  // namespace dynamic_shared::detail
