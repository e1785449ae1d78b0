// A static tile needs one kernel per size. A dynamic one is sized by the launch: that is the
// sample's kernel, in ../kernel.hpp. Here it runs without and with padding, beside a swizzle.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "runner.hpp"
#include "support/device.hpp"
#include "support/kernel.hpp"
#include "support/patch.hpp"

// Each row shuffles its floats differently, so a column is spread over the banks with no padding.
__device__ inline int swizzled(int row, int col, int pitch) {
  return row * pitch + (col ^ (row % 32));
}

static __global__ void transpose_swizzled(float* out, const float* in, Shape shape,
                                          TileLayout layout) {
  HIP_DYNAMIC_SHARED(float, tile)
  const Patch patch = patch_of_block(shape, layout.side, layout.side);
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);

  if (x < patch.width) {
#pragma unroll 8
    for (int row = y; row < patch.height; row += block_rows) {
      tile[swizzled(row, x, layout.pitch)] = in[(patch.top + row) * shape.cols + patch.left + x];
    }
  }
  __syncthreads();
  if (x < patch.height) {
#pragma unroll 8
    for (int col = y; col < patch.width; col += block_rows) {
      out[(patch.left + col) * shape.rows + patch.top + x] = tile[swizzled(x, col, layout.pitch)];
    }
  }
}

inline Launch sample_kernel_with(const Device& device, TileLayout layout) {
  return [&device, layout](float* out, const float* in, Shape shape) {
    launch_transpose(device, out, in, shape, layout);
  };
}

inline void lesson_dynamic_tile(Runner& run) {
  const int side = run.tile();
  run.transpose("unpadded", sample_kernel_with(run.device, {side, side}));
  run.transpose("padded: the sample", sample_kernel_with(run.device, padded_tile(side)));
  run.transpose("swizzled", [&](float* out, const float* in, Shape shape) {
    const TileLayout layout{side, (side + 31) / 32 * 32};  // The XOR roams over 32 floats.
    allow_shared_bytes(run.device, transpose_swizzled, layout.bytes());
    hipLaunchKernelGGL(transpose_swizzled, grid_of_patches(shape, side, side), layout.block(),
                       layout.bytes(), nullptr, out, in, shape, layout);
  });
}
