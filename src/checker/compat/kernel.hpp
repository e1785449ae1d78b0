// For programs written against version 0.1: its sample's kernel and launch.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "../../support/device.hpp"
#include "../../support/hip_check.hpp"
#include "patch.hpp"

// The kernel's indices and the launch's bytes both come from here, so they cannot disagree.
struct TileLayout {
  int side;
  int pitch;  // Floats from one row of the tile to the next.

  [[nodiscard]] std::size_t bytes() const { return sizeof(float) * side * pitch; }
  [[nodiscard]] dim3 block() const { return {static_cast<unsigned>(side), block_rows}; }
};

// An odd pitch puts the floats of a column in different banks.
inline TileLayout padded_tile(int side) {
  return {side, side % 2 == 0 ? side + 1 : side};
}

static __global__ void transpose_kernel(float* out, const float* in, Shape shape,
                                        TileLayout layout) {
  HIP_DYNAMIC_SHARED(float, tile)  // No size here: the launch gives it.
  const Patch patch = patch_of_block(shape, layout.side, layout.side);
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);

  if (x < patch.width) {
#pragma unroll 8
    for (int row = y; row < patch.height; row += block_rows) {
      tile[row * layout.pitch + x] = in[(patch.top + row) * shape.cols + patch.left + x];
    }
  }
  __syncthreads();  // Each thread now reads what others wrote.
  if (x < patch.height) {
#pragma unroll 8
    for (int col = y; col < patch.width; col += block_rows) {
      out[(patch.left + col) * shape.rows + patch.top + x] = tile[x * layout.pitch + col];
    }
  }
}

inline void launch_transpose(const Device& device, float* d_out, const float* d_in, Shape shape,
                             TileLayout layout) {
  allow_shared_bytes(device, transpose_kernel, layout.bytes());
  if (shape.empty()) return;  // An empty grid is an error.
  hipLaunchKernelGGL(transpose_kernel, grid_of_patches(shape, layout.side, layout.side),
                     layout.block(),
                     layout.bytes(),  // The size of `tile`, in bytes, for each block.
                     nullptr, d_out, d_in, shape, layout);
  HIP_CHECK(hipGetLastError());
}
