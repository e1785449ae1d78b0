// A launch makes one allocation, and every extern array starts at its first byte. A kernel that
// needs two arrays cuts that one up. A matrix multiply needs a tile of each factor.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "runner.hpp"
#include "support/device_buffer.hpp"
#include "support/verify.hpp"

// c (rows x cols) = a (rows x depth) times b (depth x cols)
static __global__ void multiply(float* c, const float* a, const float* b, unsigned rows,
                                unsigned cols, unsigned depth) {
  HIP_DYNAMIC_SHARED(float, tiles)
  const unsigned side = blockDim.x;
  const unsigned tile_floats = side * side;
  float* const tile_a = tiles;
  float* const tile_b = tiles + tile_floats;

  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned row = blockIdx.y * side + y;
  const unsigned col = blockIdx.x * side + x;
  float sum = 0;
  for (unsigned start = 0; start < depth; start += side) {
    tile_a[y * side + x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
    tile_b[y * side + x] = start + y < depth && col < cols ? b[(start + y) * cols + col] : 0;
    __syncthreads();
    for (unsigned k = 0; k < side; ++k) sum += tile_a[y * side + k] * tile_b[k * side + x];
    __syncthreads();  // Or a fast thread refills the tiles while a slow one still reads them.
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}

inline Verdict verify_multiply(unsigned rows, unsigned cols, unsigned depth, unsigned side) {
  // Whole numbers this small add up exactly, in any order.
  const std::vector<float> h_a = numbered_matrix({rows, depth}, 61);
  const std::vector<float> h_b = numbered_matrix({depth, cols}, 59);
  const DeviceBuffer<float> d_a(h_a);
  const DeviceBuffer<float> d_b(h_b);
  const Shape shape{rows, cols};
  const OutputBuffer<float> d_c(shape.elements());

  const size_t bytes = 2 * sizeof(float) * side * side;
  hipLaunchKernelGGL(multiply, dim3((cols + side - 1) / side, (rows + side - 1) / side),
                     dim3(side, side), bytes, nullptr, d_c.data(), d_a.data(), d_b.data(), rows,
                     cols, depth);
  HIP_CHECK(hipGetLastError());

  const std::vector<float> h_c = copy_to_host(d_c.data(), shape.elements());
  return verify(h_c.data(), shape, d_c.guards_intact(), [&](size_t row, size_t col) {
    float sum = 0;
    for (size_t k = 0; k < depth; ++k) sum += h_a[row * depth + k] * h_b[k * cols + col];
    return sum;
  });
}

inline void lesson_two_arrays(Runner& run) {
  const int side = std::min(run.tile(), 32);  // A thread per element, and at most 1024 threads.
  run.check("50 x 70 times 70 x 40, tile " + std::to_string(side),
            [=] { return verify_multiply(50, 40, 70, side); });
}
