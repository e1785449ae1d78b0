#include <hip/hip_runtime.h>

#include "kernels.hpp"

__global__ void twice_kernel(int* numbers) {
  numbers[threadIdx.x] *= 2;
}

void twice(int* numbers) {
  hipLaunchKernelGGL(twice_kernel, 1, 64, 0, nullptr, numbers);
}
