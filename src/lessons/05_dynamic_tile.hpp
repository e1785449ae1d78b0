// A static tile needs one kernel per size. A dynamic one is sized by the launch, as in the sample,
// ../main.cpp. Here that kernel runs with three layouts of its tile.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "runner.hpp"
#include "support/device.hpp"
#include "support/grid.hpp"

// Where an element lies in the tile. A swizzle shuffles each row's floats differently, so that a
// column is spread over the banks with no padding.
template <bool swizzled>
__device__ int slot(int row, int col, int pitch) {
  return row * pitch + (swizzled ? col ^ (row % 32) : col);
}

__device__ inline int length_inside(size_t start, int side, size_t end) {
  if (start + side <= end) return side;
  return start < end ? static_cast<int>(end - start) : 0;
}

template <bool swizzled>
__global__ void transpose_dynamic(float* out, const float* in, size_t rows, size_t cols, int side,
                                  int pitch) {
  HIP_DYNAMIC_SHARED(float, tile)
  const size_t top = size_t{blockIdx.x} * side;
  const size_t left = size_t{blockIdx.z * gridDim.y + blockIdx.y} * side;
  const int height = length_inside(top, side, rows);
  const int width = length_inside(left, side, cols);
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);

  if (x < width) {
#pragma unroll 8
    for (int row = y; row < height; row += 8) {
      tile[slot<swizzled>(row, x, pitch)] = in[(top + row) * cols + left + x];
    }
  }
  __syncthreads();
  if (x < height) {
#pragma unroll 8
    for (int col = y; col < width; col += 8) {
      out[(left + col) * rows + top + x] = tile[slot<swizzled>(x, col, pitch)];
    }
  }
}

template <bool swizzled = false>
Launch dynamic_tile_with(const Device& device, int side, int pitch) {
  return [=, &device](float* out, const float* in, Shape shape) {
    const size_t bytes = sizeof(float) * side * pitch;
    allow_shared_bytes(device, transpose_dynamic<swizzled>, bytes);
    hipLaunchKernelGGL(transpose_dynamic<swizzled>, grid_of_patches(shape, side, side),
                       dim3(side, 8), bytes, nullptr, out, in, shape.rows, shape.cols, side, pitch);
  };
}

inline int padded_pitch(int side) {
  return side % 2 == 0 ? side + 1 : side;
}

inline void lesson_dynamic_tile(Runner& run) {
  const int side = run.tile();
  const int whole_32s = (side + 31) / 32 * 32;  // The XOR roams over 32 floats.
  run.transpose("unpadded", dynamic_tile_with(run.device, side, side));
  run.transpose("padded: the sample", dynamic_tile_with(run.device, side, padded_pitch(side)));
  run.transpose("swizzled", dynamic_tile_with<true>(run.device, side, whole_32s));
}
