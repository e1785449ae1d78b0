// Cuts a matrix into patches, one per block. Those at the bottom and right edges are
// smaller.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "shape.hpp"

// A block has this many rows of threads, and they step down its patch together.
constexpr int block_rows = 8;

// x counts patches down the input, so that consecutive blocks write adjacent output. y counts them
// across, and carries into z because it stops at 65,535.
inline dim3 grid_of_patches(Shape shape, int height, int width) {
  const std::size_t down = (shape.rows + height - 1) / height;
  const std::size_t across = (shape.cols + width - 1) / width;
  const std::size_t layers = across / 65535 + 1;
  if (down > INT32_MAX || layers > 65535) {
    throw std::runtime_error(
        "this shape needs more blocks than a grid holds. Choose a larger tile.");
  }
  const std::size_t per_layer = (across + layers - 1) / layers;
  return {static_cast<unsigned>(down), static_cast<unsigned>(per_layer),
          static_cast<unsigned>(layers)};
}

struct Patch {
  std::size_t top, left;  // 64 bits wide: a large matrix overflows an int index.
  int height, width;
};

__device__ inline int length_inside(std::size_t start, int side, std::size_t end) {
  if (start + side <= end) return side;
  return start < end ? static_cast<int>(end - start) : 0;
}

__device__ inline Patch patch_of_block(Shape shape, int height, int width) {
  const std::size_t top = std::size_t{blockIdx.x} * height;
  const std::size_t left = std::size_t{blockIdx.z * gridDim.y + blockIdx.y} * width;
  return {top, left, length_inside(top, height, shape.rows),
          length_inside(left, width, shape.cols)};
}
