// The obvious transpose. Neighbouring threads read neighbouring floats, but write a row apart.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

#include "runner.hpp"

static __global__ void transpose_naive(float* out, const float* in, size_t rows, size_t cols) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t row = i / cols;
  const size_t col = i % cols;
  if (row < rows) out[col * rows + row] = in[row * cols + col];
}

inline void lesson_naive(Runner& run) {
  run.transpose("one thread per element", [](float* out, const float* in, Shape shape) {
    const auto blocks = static_cast<unsigned>((shape.elements() + 255) / 256);
    hipLaunchKernelGGL(transpose_naive, blocks, 256, 0, nullptr, out, in, shape.rows, shape.cols);
  });
}
