// For programs written against version 0.1: cuts a matrix into patches, one per block.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "../../support/grid.hpp"
#include "../../support/shape.hpp"

// A block has this many rows of threads, and they step down its patch together.
constexpr int block_rows = 8;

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
