// Replace each element of a tall, narrow matrix with the sum of its row so far. `cols` is from 1 to
// 64. A block takes `threads` rows, and each of its threads adds along one of them.
//
// Budget: no access costs more than the checker's "best", at 31, 32 and 64 columns; dynamic shared
// memory for the block's rows, and at most one float more for each.
// Read first: docs/mending.md.
//
// TODO: find out what is the matter, and mend it. Start with:
//   make check FILE=src/exercises/23_running_sums.cpp
#include <hip/hip_runtime.h>

#include <cstdio>
#include <exception>
#include <vector>

#include "support/device_buffer.hpp"

constexpr int threads = 128;

__global__ void sum_along_rows(float* out, const float* in, int rows, int cols) {
  HIP_DYNAMIC_SHARED(float, tile)
  const int t = threadIdx.x;
  const int top = blockIdx.x * threads;
  const int height = min(threads, rows - top);
  for (int i = t; i < height * cols; i += threads) {
    const int row = i / cols;
    const int col = i % cols;
    tile[row * cols + col] = in[(top + row) * cols + col];
  }
  __syncthreads();
  if (t < height) {
    float sum = 0;
    for (int col = 0; col < cols; ++col) {
      sum += tile[t * cols + col];
      tile[t * cols + col] = sum;
    }
  }
  __syncthreads();
  for (int i = t; i < height * cols; i += threads) {
    const int row = i % height;
    const int col = i / height;
    out[(top + row) * cols + col] = tile[row * cols + col];
  }
}

void launch(float* out, const float* in, int rows, int cols) {
  const int blocks = (rows + threads - 1) / threads;
  const size_t bytes = sizeof(float) * threads * cols;
  hipLaunchKernelGGL(sum_along_rows, blocks, threads, bytes, nullptr, out, in, rows, cols);
}

int main() try {
  const int rows = 500;
  const int cols = 32;
  std::vector<float> in(rows * cols);
  std::vector<float> expected(rows * cols);
  for (int i = 0; i < rows * cols; ++i) {
    in[i] = static_cast<float>(i % 13);
    expected[i] = in[i] + (i % cols == 0 ? 0 : expected[i - 1]);
  }
  const DeviceBuffer<float> d_in(in);
  const DeviceBuffer<float> d_out(in.size());
  launch(d_out.data(), d_in.data(), rows, cols);
  HIP_CHECK(hipGetLastError());
  const bool right = copy_to_host(d_out.data(), in.size()) == expected;
  std::puts(right ? "PASSED" : "FAILED");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
