// The kernel for aligned matrices. With V elements to a vector, each thread loads a V x V square,
// transposes it in registers, and hands it on through the tile. Only whole vectors ever move.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "job.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

constexpr int squares_per_side = 16;

// The bound lets the compiler spend registers: a square of bytes alone takes 64.
template <typename Unit>
__global__ void __launch_bounds__(squares_per_side* squares_per_side, 2)
    squares_kernel(Job<Unit, 1> job, Tiling tiling) {
  HIP_DYNAMIC_SHARED(uint4, dynamic_shared_tile)
  constexpr int size = per_vector<Unit>;
  const std::int64_t top = tiling.top();
  const std::int64_t left = tiling.left();
  if (top >= job.rows || left >= job.cols) return;  // The whole block leaves.
  const int height = extent(top, tiling.height, job.rows);
  const int width = extent(left, tiling.width, job.cols);
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);

  // A row of the tile is a column of the input. Eight vectors fill the banks, so the XOR gives
  // eight neighbouring squares a set of banks each.
  const auto slot = [&](unsigned col, unsigned vector) {
    return reinterpret_cast<Unit*>(
        &dynamic_shared_tile[col * squares_per_side + (vector ^ (col / size % 8))]);
  };

  if (y * size < height && x * size < width) {
    const Unit* in = job.in + (top + y * size) * job.in_ld + left + x * size;
    Vector<Unit> square[size];
#pragma unroll
    for (int row = 0; row < size; ++row) square[row] = load_vector(in + row * job.in_ld);
#pragma unroll
    for (int col = 0; col < size; ++col) {
      Vector<Unit> column{};
#pragma unroll
      for (int row = 0; row < size; ++row) column.put(row, square[row].get(col));
      store_vector(slot(x * size + col, y), column);
    }
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < size; ++step) {
    const int col = y + step * squares_per_side;
    if (col < width && x * size < height) {
      store_vector(job.out + (left + col) * job.out_ld + top + x * size, load_vector(slot(col, x)));
    }
  }
}

template <typename Unit>
hipError_t squares(const Job<Unit, 1>& job, hipStream_t stream) {
  constexpr int side = squares_per_side * per_vector<Unit>;
  constexpr int bytes = side * side * sizeof(Unit);
  if constexpr (bytes > 48 * 1024) {
    // On every call, since the opt-in is per device; always the same, since host threads share it.
    const hipError_t status =
        hipFuncSetAttribute(reinterpret_cast<const void*>(squares_kernel<Unit>),
                            hipFuncAttributeMaxDynamicSharedMemorySize, bytes);
    if (status != hipSuccess) return status;
  }
  const Tiling tiling{side, side, job.across_first()};
  hipLaunchKernelGGL(squares_kernel<Unit>, tiling.grid(job.rows, job.cols),
                     dim3(squares_per_side, squares_per_side), bytes, stream, job, tiling);
  return hipGetLastError();
}

}  // namespace dynamic_shared::detail
