// tile[row][col] reads better than tile[row * pitch + col]. Dynamic memory allows it if the pitch
// is fixed: the compiler needs that to find a row. The launch's bytes decide how many rows exist.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <string>

#include "runner.hpp"
#include "support/patch.hpp"

using Row = float[17];

static __global__ void transpose_by_rows(float* out, const float* in, Shape shape, int height) {
  HIP_DYNAMIC_SHARED(Row, tile_rows)  // extern __shared__ float tile_rows[][17];
  const Patch patch = patch_of_block(shape, height, 16);
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);

  for (int row = y; row < patch.height && x < patch.width; row += 16) {
    tile_rows[row][x] = in[(patch.top + row) * shape.cols + patch.left + x];
  }
  __syncthreads();
  for (int row = x; row < patch.height && y < patch.width; row += 16) {
    out[(patch.left + y) * shape.rows + patch.top + row] = tile_rows[row][y];
  }
}

inline void lesson_two_dimensions(Runner& run) {
  const int height = run.tile();
  run.transpose(std::to_string(height) + " rows of 17 floats",
                [=](float* out, const float* in, Shape shape) {
                  const std::size_t bytes = height * sizeof(Row);
                  hipLaunchKernelGGL(transpose_by_rows, grid_of_patches(shape, height, 16),
                                     dim3(16, 16), bytes, nullptr, out, in, shape, height);
                });
}
