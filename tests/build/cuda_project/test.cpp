// Plain C++. It looks at one number only, so that only the checker sees a missing barrier.
#include <cuda_runtime.h>

#include <string>
#include <vector>

#include "kernels.hpp"

int main(int argc, char** argv) {
  const bool reverses = argc > 1 && std::string(argv[1]) == "reverse";
  std::vector<int> numbers(64, 7);
  const size_t bytes = numbers.size() * sizeof(int);
  int* on_device = nullptr;
  if (cudaMalloc(&on_device, bytes) != cudaSuccess) return 2;
  if (cudaMemcpy(on_device, numbers.data(), bytes, cudaMemcpyHostToDevice) != cudaSuccess) return 2;
  reverses ? reverse(on_device) : twice(on_device);
  if (cudaMemcpy(numbers.data(), on_device, bytes, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
  return cudaFree(on_device) == cudaSuccess && numbers[63] == (reverses ? 7 : 14) ? 0 : 2;
}
