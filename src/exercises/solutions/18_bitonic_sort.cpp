// Sort each row of a matrix of integers, smallest first. Give each row a block.
//
//   in  3 -1 4 3    out  -1 3 3 4
//       9  2 6 5          2 5 6 9
//
// `cols` is a power of two, from 1 to 1024. Values can be equal.
//
// Budget: each value is loaded once and stored once, coalesced; at most two ints of dynamic shared
// memory for each column; no atomics; for 1024 columns, at most 32 barriers and 16,000 bank passes
// a block, with no bank conflict.
// Read first: "Bitonic sort" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void sort_rows(int* out, const int* in, int cols) {
  HIP_DYNAMIC_SHARED(int, buffers)
  const int t = threadIdx.x;
  int* held = buffers;
  int value = in[blockIdx.x * cols + t];
  // With a constant bound, both loops unroll, and a step within a warp is a few instructions.
#pragma unroll
  for (int run = 2; run <= 1024; run *= 2) {
    if (run > cols) break;
#pragma unroll
    for (int stride = run / 2; stride > 0; stride /= 2) {
      int other = 0;
      if (stride < warpSize) {
        other = __shfl_xor(value, stride);
      } else {
        held[t] = value;
        __syncthreads();
        other = held[t ^ stride];
        held = held == buffers ? buffers + cols : buffers;  // As in exercise 14.
      }
      const bool rising = (t & run) == 0;
      const bool first_of_pair = (t & stride) == 0;
      value = rising == first_of_pair ? min(value, other) : max(value, other);
    }
  }
  out[blockIdx.x * cols + t] = value;
}

void launch(int* out, const int* in, int rows, int cols) {
  const size_t bytes = 2 * sizeof(int) * cols;
  hipLaunchKernelGGL(sort_rows, rows, cols, bytes, nullptr, out, in, cols);
}
