// tile[row][col] reads better than tile[row * pitch + col]. Dynamic memory allows it if the pitch
// is fixed: the compiler needs that to find a row. The launch's bytes decide how many rows exist.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <string>

#include "runner.hpp"
#include "support/grid.hpp"

using Row = float[17];

static __global__ void transpose_by_rows(float* out, const float* in, size_t rows, size_t cols,
                                         unsigned height) {
  HIP_DYNAMIC_SHARED(Row, tile_rows)  // extern __shared__ float tile_rows[][17];
  const size_t top = size_t{blockIdx.x} * height;
  const size_t left = size_t{blockIdx.z * gridDim.y + blockIdx.y} * 16;
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;

  for (unsigned row = y; row < height; row += 16) {
    if (top + row < rows && left + x < cols) tile_rows[row][x] = in[(top + row) * cols + left + x];
  }
  __syncthreads();
  for (unsigned row = x; row < height; row += 16) {
    if (top + row < rows && left + y < cols) out[(left + y) * rows + top + row] = tile_rows[row][y];
  }
}

inline void lesson_two_dimensions(Runner& run) {
  const int height = run.tile();
  const auto launch = [=](float* out, const float* in, Shape shape) {
    const size_t bytes = height * sizeof(Row);
    hipLaunchKernelGGL(transpose_by_rows, grid_of_patches(shape, height, 16), dim3(16, 16), bytes,
                       nullptr, out, in, shape.rows, shape.cols, height);
  };
  run.transpose(std::to_string(height) + " rows of 17 floats", launch);
}
