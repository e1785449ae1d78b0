// Plain C++. It looks at one number only, so that only the checker sees a missing barrier.
#include <hip/hip_runtime_api.h>

#include <string>
#include <vector>

#include "kernels.hpp"

int main(int argc, char** argv) {
  const bool reverses = argc > 1 && std::string(argv[1]) == "reverse";
  std::vector<int> numbers(64, 7);
  const size_t bytes = numbers.size() * sizeof(int);
  int* on_device = nullptr;
  if (hipMalloc(&on_device, bytes) != hipSuccess) return 2;
  if (hipMemcpy(on_device, numbers.data(), bytes, hipMemcpyHostToDevice) != hipSuccess) return 2;
  reverses ? reverse(on_device) : twice(on_device);
  if (hipMemcpy(numbers.data(), on_device, bytes, hipMemcpyDeviceToHost) != hipSuccess) return 2;
  return hipFree(on_device) == hipSuccess && numbers[63] == (reverses ? 7 : 14) ? 0 : 2;
}
