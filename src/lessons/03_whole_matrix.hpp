// The launch of the classic HIP sample: 4 x 4 blocks, each with room for the whole matrix. Each
// thread reads back the one slot it wrote, so shared memory does nothing here but limit the size.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "runner.hpp"
#include "support/device.hpp"

static __global__ void transpose_whole_matrix(float* out, const float* in, size_t rows,
                                              size_t cols) {
  HIP_DYNAMIC_SHARED(float, whole)
  const size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  const size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  const bool inside = row < rows && col < cols;
  if (inside) whole[col * rows + row] = in[row * cols + col];
  __syncthreads();
  if (inside) out[col * rows + row] = whole[col * rows + row];
}

inline void lesson_whole_matrix(Runner& run) {
  const auto launch = [&](float* out, const float* in, Shape shape) {
    const size_t rows = shape.rows;
    const size_t cols = shape.cols;
    const dim3 grid(static_cast<unsigned>((cols + 3) / 4), static_cast<unsigned>((rows + 3) / 4));
    const size_t bytes = sizeof(float) * rows * cols;
    allow_shared_bytes(run.device, transpose_whole_matrix, bytes);
    hipLaunchKernelGGL(transpose_whole_matrix, grid, dim3(4, 4), bytes, nullptr, out, in, rows,
                       cols);
  };
  run.transpose("4 x 4 blocks", run.chosen_shape.value_or(Shape{16, 16}), launch);
  if (!run.chosen_shape) run.transpose("4 x 4 blocks", {256, 256}, launch);
}
