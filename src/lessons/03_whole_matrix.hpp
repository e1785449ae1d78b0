// The launch of the classic HIP sample: 4 x 4 blocks, each with room for the whole matrix. Each
// thread reads back the one slot it wrote, so shared memory does nothing here but limit the size.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "runner.hpp"
#include "support/device.hpp"
#include "support/patch.hpp"

static __global__ void transpose_whole_matrix(float* out, const float* in, Shape shape) {
  HIP_DYNAMIC_SHARED(float, whole)
  const std::size_t row = blockIdx.x * blockDim.y + threadIdx.y;
  const std::size_t col = blockIdx.y * blockDim.x + threadIdx.x;
  const bool inside = row < shape.rows && col < shape.cols;
  if (inside) whole[col * shape.rows + row] = in[row * shape.cols + col];
  __syncthreads();
  if (inside) out[col * shape.rows + row] = whole[col * shape.rows + row];
}

inline void lesson_whole_matrix(Runner& run) {
  const auto launch = [&](float* out, const float* in, Shape shape) {
    const std::size_t bytes = sizeof(float) * shape.rows * shape.cols;
    allow_shared_bytes(run.device, transpose_whole_matrix, bytes);
    hipLaunchKernelGGL(transpose_whole_matrix, grid_of_patches(shape, 4, 4), dim3(4, 4), bytes,
                       nullptr, out, in, shape);
  };
  run.transpose("4 x 4 blocks", run.chosen_shape.value_or(Shape{16, 16}), launch);
  if (!run.chosen_shape) run.transpose("4 x 4 blocks", {256, 256}, launch);
}
