// The obvious transpose. Neighbouring threads read neighbouring floats, but write a whole row
// apart.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "runner.hpp"
#include "support/patch.hpp"

static __global__ void transpose_naive(float* out, const float* in, Shape shape) {
  const Patch patch = patch_of_block(shape, block_rows, 32);
  const std::size_t row = patch.top + threadIdx.y;
  const std::size_t col = patch.left + threadIdx.x;
  if (row < shape.rows && col < shape.cols) {
    out[col * shape.rows + row] = in[row * shape.cols + col];
  }
}

inline void lesson_naive(Runner& run) {
  run.transpose("one thread per element", [](float* out, const float* in, Shape shape) {
    hipLaunchKernelGGL(transpose_naive, grid_of_patches(shape, block_rows, 32),
                       dim3(32, block_rows), 0, nullptr, out, in, shape);
  });
}
