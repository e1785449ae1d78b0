// Find the largest value of each row: out[row]. Each row has a block of `threads`, a multiple of 64
// up to 1024. The program must be right on every GPU that the course has met.
//
// Budget: each value is loaded once, coalesced; at most an int of dynamic shared memory for every
// 32 threads; no atomics.
// Read first: docs/mending.md.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <exception>
#include <vector>

#include "support/device_buffer.hpp"

__global__ void find_maxima(int* out, const int* in, int cols, int groups) {
  HIP_DYNAMIC_SHARED(int, of_group)
  const int threads = blockDim.x;
  const int t = threadIdx.x;
  const int row = blockIdx.x;
  int largest = INT_MIN;
  for (int col = t; col < cols; col += threads) largest = max(largest, in[row * cols + col]);
  for (int half = warpSize / 2; half > 0; half /= 2) {
    largest = max(largest, __shfl_down(largest, half));
  }
  if (t % warpSize == 0) of_group[t / warpSize] = largest;
  __syncthreads();
  if (t == 0) {
    for (int group = 1; group < groups; ++group) largest = max(largest, of_group[group]);
    out[row] = largest;
  }
}

void launch(int* out, const int* in, int rows, int cols, int threads) {
  int lanes = 0;  // The host has no warpSize, so it asks the device.
  HIP_CHECK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
  const int groups = threads / lanes;
  const size_t bytes = sizeof(int) * groups;
  hipLaunchKernelGGL(find_maxima, rows, threads, bytes, nullptr, out, in, cols, groups);
}

int main() try {
  const int rows = 16;
  const int cols = 1000;
  std::vector<int> in(rows * cols);
  std::vector<int> expected(rows, INT_MIN);
  for (int i = 0; i < rows * cols; ++i) {
    in[i] = i * 7919 % 10007;
    expected[i / cols] = std::max(expected[i / cols], in[i]);
  }
  const DeviceBuffer<int> d_in(in);
  const DeviceBuffer<int> d_out(rows);
  launch(d_out.data(), d_in.data(), rows, cols, 256);
  HIP_CHECK(hipGetLastError());
  const bool right = copy_to_host(d_out.data(), rows) == expected;
  std::puts(right ? "PASSED" : "FAILED");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
