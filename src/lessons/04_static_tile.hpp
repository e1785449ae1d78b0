// The naive kernel scatters its writes. A block can instead read a patch into a tile by rows and
// write it out by columns, so that both sides are coalesced. Lesson 5 explains the spare column.
#pragma once

#include <hip/hip_runtime.h>

#include "runner.hpp"
#include "support/patch.hpp"

static __global__ void transpose_static(float* out, const float* in, Shape shape) {
  __shared__ float tile[32][33];
  const Patch patch = patch_of_block(shape, 32, 32);
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int step = static_cast<int>(blockDim.y);

  for (int row = y; row < patch.height && x < patch.width; row += step) {
    tile[row][x] = in[(patch.top + row) * shape.cols + patch.left + x];
  }
  __syncthreads();
  for (int col = y; col < patch.width && x < patch.height; col += step) {
    out[(patch.left + col) * shape.rows + patch.top + x] = tile[x][col];
  }
}

// Now the compiler knows how often the loops run. It unrolls them, and the loads overlap.
template <int side>
__global__ void transpose_templated(float* out, const float* in, Shape shape) {
  __shared__ float tile[side][side + 1];
  const Patch patch = patch_of_block(shape, side, side);
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);

#pragma unroll
  for (int i = 0; i < side / block_rows; ++i) {
    const int row = y + i * block_rows;
    if (row < patch.height && x < patch.width) {
      tile[row][x] = in[(patch.top + row) * shape.cols + patch.left + x];
    }
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < side / block_rows; ++i) {
    const int col = y + i * block_rows;
    if (col < patch.width && x < patch.height) {
      out[(patch.left + col) * shape.rows + patch.top + x] = tile[x][col];
    }
  }
}

inline Launch static_tile_with(void (*kernel)(float*, const float*, Shape), int side,
                               int rows_of_threads) {
  return [=](float* out, const float* in, Shape shape) {
    hipLaunchKernelGGL(kernel, grid_of_patches(shape, side, side), dim3(side, rows_of_threads),
                       0,  // The compiler has already reserved a static array's bytes.
                       nullptr, out, in, shape);
  };
}

inline void lesson_static_tile(Runner& run) {
  run.transpose("tile 32, 32 x 32 threads", static_tile_with(transpose_static, 32, 32));
  run.transpose("tile 32, 32 x 8 threads", static_tile_with(transpose_static, 32, block_rows));
  run.transpose("template, tile 32", static_tile_with(transpose_templated<32>, 32, block_rows));
  run.transpose("template, tile 64", static_tile_with(transpose_templated<64>, 64, block_rows));
}
