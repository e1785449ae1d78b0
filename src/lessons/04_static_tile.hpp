// The naive kernel scatters its writes. A block can instead read a patch into a tile by rows and
// write it out by columns, so that both sides are coalesced. Lesson 5 explains the spare column.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "runner.hpp"
#include "support/grid.hpp"

static __global__ void transpose_static(float* out, const float* in, size_t rows, size_t cols) {
  __shared__ float tile[32][33];
  const size_t top = size_t{blockIdx.x} * 32;
  const size_t left = size_t{blockIdx.z * gridDim.y + blockIdx.y} * 32;
  const unsigned x = threadIdx.x;

  for (unsigned row = threadIdx.y; row < 32; row += blockDim.y) {
    if (top + row < rows && left + x < cols) tile[row][x] = in[(top + row) * cols + left + x];
  }
  __syncthreads();
  for (unsigned col = threadIdx.y; col < 32; col += blockDim.y) {
    if (left + col < cols && top + x < rows) out[(left + col) * rows + top + x] = tile[x][col];
  }
}

// Now the compiler knows how often the loops run. It unrolls them, and the loads overlap.
template <int side>
__global__ void transpose_templated(float* out, const float* in, size_t rows, size_t cols) {
  __shared__ float tile[side][side + 1];
  const size_t top = size_t{blockIdx.x} * side;
  const size_t left = size_t{blockIdx.z * gridDim.y + blockIdx.y} * side;
  const unsigned x = threadIdx.x;

#pragma unroll
  for (unsigned first = 0; first < side; first += 8) {
    const unsigned row = first + threadIdx.y;
    if (top + row < rows && left + x < cols) tile[row][x] = in[(top + row) * cols + left + x];
  }
  __syncthreads();
#pragma unroll
  for (unsigned first = 0; first < side; first += 8) {
    const unsigned col = first + threadIdx.y;
    if (left + col < cols && top + x < rows) out[(left + col) * rows + top + x] = tile[x][col];
  }
}

inline Launch static_tile_with(void (*kernel)(float*, const float*, size_t, size_t), int side,
                               int rows_of_threads) {
  return [=](float* out, const float* in, Shape shape) {
    hipLaunchKernelGGL(kernel, grid_of_patches(shape, side, side), dim3(side, rows_of_threads),
                       0,  // The compiler has already reserved a static array's bytes.
                       nullptr, out, in, shape.rows, shape.cols);
  };
}

inline void lesson_static_tile(Runner& run) {
  run.transpose("tile 32, 32 x 32 threads", static_tile_with(transpose_static, 32, 32));
  run.transpose("tile 32, 32 x 8 threads", static_tile_with(transpose_static, 32, 8));
  run.transpose("template, tile 32", static_tile_with(transpose_templated<32>, 32, 8));
  run.transpose("template, tile 64", static_tile_with(transpose_templated<64>, 64, 8));
}
