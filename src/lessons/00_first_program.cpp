// A whole HIP program: a thousand threads each square one number.
// NOLINTBEGIN(bugprone-exception-escape): if HIP_CHECK throws, its message ends the program
#include <hip/hip_runtime.h>

#include <cstdio>
#include <vector>

#include "../support/hip_check.hpp"

__global__ void square(float* numbers, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) numbers[i] = numbers[i] * numbers[i];
}

int main() {
  const unsigned count = 1000;
  const size_t bytes = count * sizeof(float);
  std::vector<float> numbers(count);
  for (unsigned i = 0; i < count; ++i) numbers[i] = static_cast<float>(i);

  float* d_numbers = nullptr;
  HIP_CHECK(hipMalloc(&d_numbers, bytes));
  HIP_CHECK(hipMemcpy(d_numbers, numbers.data(), bytes, hipMemcpyHostToDevice));

  const unsigned threads = 256;
  const unsigned blocks = (count + threads - 1) / threads;
  hipLaunchKernelGGL(square, blocks, threads, 0, nullptr, d_numbers, count);
  HIP_CHECK(hipGetLastError());

  HIP_CHECK(hipMemcpy(numbers.data(), d_numbers, bytes, hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(d_numbers));
  std::printf("%g %g %g ... %g\n", numbers[1], numbers[2], numbers[3], numbers.back());
}
// NOLINTEND(bugprone-exception-escape)
