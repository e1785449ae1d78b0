#include "kernels.hpp"
#include "mirror.hpp"

__global__ void reverse_kernel(int* numbers) {
  numbers[threadIdx.x] = from_mirror_thread(numbers[threadIdx.x]);
}

void reverse(int* numbers) {
  reverse_kernel<<<1, 64>>>(numbers);
}
