// The frame of the sound programs. Each asserts its own results, and nvcc accepts them all.
#pragma once

#include <cuda_runtime.h>

#include <cassert>
#include <cstdio>
#include <vector>

inline std::vector<void (*)(int* data)> programs;

// The body is host code. `data` is 1024 zeros in managed memory.
#define HOST_PROGRAM(name)                                            \
  static void name(int* data);                                        \
  static const bool name##_listed = (programs.push_back(name), true); \
  static void name([[maybe_unused]] int* data)

// The body is a kernel's.
#define PROGRAM(name, grid, block)          \
  __global__ void name##_kernel(int* data); \
  HOST_PROGRAM(name) {                      \
    name##_kernel<<<grid, block>>>(data);   \
  }                                         \
  __global__ void name##_kernel([[maybe_unused]] int* data)

#define WAIT() assert(cudaDeviceSynchronize() == cudaSuccess)

int main() {
  for (const auto program : programs) {
    int* data = nullptr;
    assert(cudaMallocManaged(&data, 1024 * sizeof(int)) == cudaSuccess);
    for (int i = 0; i < 1024; ++i) data[i] = 0;
    program(data);
    WAIT();
    assert(cudaGetLastError() == cudaSuccess && cudaFree(data) == cudaSuccess);
  }
  std::printf("%zu programs ran\n", programs.size());
}
