// Multiply each row of `a` with the same row of `b`: out[row] is the sum, over col, of
// a[row][col] * b[row][col]. Each row has a block of `threads`, a power of two from 64 to 1024.
// The program must be right on every GPU that the course has met.
//
// Budget: each value is loaded once, coalesced; at most a float of dynamic shared memory for each
// thread; no atomics; for 1024 threads, at most 250 bank passes a block.
// Read first: docs/mending.md.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <exception>
#include <vector>

#include "support/device_buffer.hpp"

__global__ void dot_rows(float* out, const float* a, const float* b, int cols) {
  HIP_DYNAMIC_SHARED(float, partial)
  const int threads = blockDim.x;
  const int t = threadIdx.x;
  const int row = blockIdx.x;
  float sum = 0;
  for (int col = t; col < cols; col += threads) sum += a[row * cols + col] * b[row * cols + col];
  partial[t] = sum;
  __syncthreads();
  // The last rounds need their barriers too: the lanes of one warp need not keep in step.
  for (int half = threads / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) out[row] = partial[0];
}

void launch(float* out, const float* a, const float* b, int rows, int cols, int threads) {
  const size_t bytes = sizeof(float) * threads;
  hipLaunchKernelGGL(dot_rows, rows, threads, bytes, nullptr, out, a, b, cols);
}

int main() try {
  const int rows = 8;
  const int cols = 1000;
  std::vector<float> a(rows * cols);
  std::vector<float> b(rows * cols);
  std::vector<float> expected(rows);
  for (int i = 0; i < rows * cols; ++i) {
    a[i] = static_cast<float>(i % 7);
    b[i] = static_cast<float>(i % 11);
    expected[i / cols] += a[i] * b[i];
  }
  const DeviceBuffer<float> d_a(a);
  const DeviceBuffer<float> d_b(b);
  const DeviceBuffer<float> d_out(rows);
  launch(d_out.data(), d_a.data(), d_b.data(), rows, cols, 256);
  HIP_CHECK(hipGetLastError());
  const bool right = copy_to_host(d_out.data(), rows) == expected;
  std::puts(right ? "PASSED" : "FAILED");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
