#include "kernels.hpp"

__global__ void twice_kernel(int* numbers) {
  numbers[threadIdx.x] *= 2;
}

void twice(int* numbers) {
  twice_kernel<<<1, 64>>>(numbers);
}
