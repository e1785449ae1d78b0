// The kernel for aligned matrices. With V elements to a vector, each thread loads a V x V square,
// transposes it in registers, and hands it on through the tile. Only whole vectors ever move.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>

#include "job.hpp"
#include "tiling.hpp"
#include "tuning.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

constexpr int vectors_in_banks = bank_bytes / vector_bytes;

template <typename Unit>
constexpr int columns_per_round = std::min(per_vector<Unit>, square_columns_per_round);

struct SquaresPlan {
  Tiling tiling;
  Divisor down;  // Squares in a column of the tile: a multiple of vectors_in_banks.
};

// The bound lets the compiler spend registers: a square of bytes alone takes 64.
template <typename Unit>
__global__ void __launch_bounds__(squares_per_side* squares_per_side, least_blocks)
    squares_kernel(Job<Unit, false> job, SquaresPlan plan) {
  HIP_DYNAMIC_SHARED(uint4, dynamic_shared_tile)
  constexpr int size = per_vector<Unit>;
  constexpr int columns = columns_per_round<Unit>;
  const auto [matrix, top, left] = plan.tiling.corner();
  if (matrix >= job.batch || top >= job.rows) return;  // The whole block leaves.
  const int height = extent(top, plan.tiling.height, job.rows);
  const int width = extent(left, plan.tiling.width, job.cols);

  // A line of the tile is a column of the input. The XOR gives neighbouring squares other banks.
  const auto slot = [&](unsigned line, unsigned vector) {
    return reinterpret_cast<Unit*>(
        &dynamic_shared_tile[line * plan.down.value +
                             (vector ^ line / columns % vectors_in_banks)]);
  };

  // Neighbouring threads load along the input's rows, and store along the output's.
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int across = static_cast<int>(blockDim.x);
  const int first_line = plan.down.divide(y * across + x);
  const int vector = y * across + x - first_line * plan.down.value;
  const bool has_square = y * size < height && x * size < width;

  Vector<Unit> square[size];
  if (has_square) {
    const Unit* in = job.in.data + job.in.row_start(matrix, top + y * size) + left + x * size;
#pragma unroll
    for (int row = 0; row < size; ++row) square[row] = load_vector(in + row * job.in.ld);
  }
  Unit* const out = job.out.data + job.out.row_start(matrix, left) + top;
#pragma unroll
  for (int done = 0; done < size; done += columns) {
    if (done > 0) __syncthreads();
    if (has_square) {
#pragma unroll
      for (int col = 0; col < columns; ++col) {
        Vector<Unit> column{};
#pragma unroll
        for (int row = 0; row < size; ++row) column.put(row, square[row].get(done + col));
        store_vector(slot(x * columns + col, y), column);
      }
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < columns; ++step) {
      const unsigned line = first_line + step * across;
      const int col = line / columns * size + done + line % columns;
      if (col < width && vector * size < height) {
        store_vector(out + col * job.out.ld + vector * size, load_vector(slot(line, vector)));
      }
    }
  }
}

template <typename Unit>
bool suits_squares(const Job<Unit, false>& job, const Tuning& tuning) {
  constexpr int size = per_vector<Unit>;
  const int alignment = std::max(tuning.squares_alignment_bytes, vector_bytes);
  return (job.rows | job.cols) % size == 0 &&
         std::min(job.rows, job.cols) >= fewest_squares * size && job.in.rows_start_on(alignment) &&
         job.out.rows_start_on(alignment);
}

template <typename Unit>
Launch<Job<Unit, false>, SquaresPlan> plan_squares(const Job<Unit, false>& job,
                                                   const Tuning& tuning) {
  constexpr int size = per_vector<Unit>;
  const int down = even_side(job.rows / size, squares_per_side, vectors_in_banks);
  const int across = even_side(job.cols / size, squares_per_side, vectors_in_banks);
  const Tiling tiling(job, tuning, down * size, across * size);
  const SquaresPlan plan{tiling, Divisor(down)};
  const int bytes = down * across * columns_per_round<Unit> * vector_bytes;
  return {squares_kernel<Unit>, plan, tiling.grid(job.batch), dim3(across, down), bytes};
}

}  // namespace dynamic_shared::detail
