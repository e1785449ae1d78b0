// Turn each row of a matrix into shares that add up to 1: out[col] is exp(in[col]), divided by the
// sum of those over the row. Give each row a block of `threads`.
//
//   in     0    0    0    0    out  0.25 0.25 0.25 0.25
//       1000 1001 1000 -500         0.21 0.58 0.21 0
//
// `cols` is from 1 to 12,000. A value can be too large, or too negative, for expf. A result must be
// right to one part in 1000.
//
// Budget: each value is loaded once and each result stored once, coalesced; dynamic shared memory
// for the row, and for one float for each thread; no static array; no atomics; for 1000 columns, at
// most 500 bank passes a row.
// Read first: "Softmax" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include <cmath>

#include "support/hip_check.hpp"

constexpr int threads = 256;

enum class By { maximum, sum };

// Combines the values of all threads in a tree, and gives each thread the result.
__device__ float reduce(float value, By by, float* scratch) {
  const int t = threadIdx.x;
  scratch[t] = value;
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) {
      value = by == By::sum ? value + scratch[t + half] : fmaxf(value, scratch[t + half]);
      scratch[t] = value;
    }
  }
  __syncthreads();
  const float result = scratch[0];
  __syncthreads();  // Every thread has the result before the scratch space is used again.
  return result;
}

__global__ void softmax(float* out, const float* in, int cols) {
  HIP_DYNAMIC_SHARED(float, scratch)
  float* const held = scratch + threads;
  const int t = threadIdx.x;
  const int row = blockIdx.x;

  float largest = -INFINITY;
  for (int col = t; col < cols; col += threads) {
    const float value = in[row * cols + col];
    held[col] = value;
    largest = fmaxf(largest, value);
  }
  largest = reduce(largest, By::maximum, scratch);

  float total = 0;
  for (int col = t; col < cols; col += threads) {
    const float weight = expf(held[col] - largest);
    held[col] = weight;
    total += weight;
  }
  total = reduce(total, By::sum, scratch);

  for (int col = t; col < cols; col += threads) out[row * cols + col] = held[col] / total;
}

void launch(float* out, const float* in, int rows, int cols) {
  const size_t bytes = sizeof(float) * (threads + cols);
  hipLaunchKernelGGL(softmax, rows, threads, bytes, nullptr, out, in, cols);
}
