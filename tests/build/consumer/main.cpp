#include <cstdio>
#include <cstdlib>

#include <dynamic_shared/transpose.hpp>

static void check(hipError_t status) {
  if (status == hipSuccess) return;
  std::fprintf(stderr, "%s\n", hipGetErrorString(status));
  std::exit(1);
}

int main() {
  float matrix[] = {1, 2, 3, 4, 5, 6};
  float* in = nullptr;
  float* out = nullptr;
  check(hipMalloc(&in, sizeof matrix));
  check(hipMalloc(&out, sizeof matrix));
  check(hipMemcpy(in, matrix, sizeof matrix, hipMemcpyHostToDevice));
  check(dynamic_shared::transpose(out, in, 2, 3));
  check(hipMemcpy(matrix, out, sizeof matrix, hipMemcpyDeviceToHost));
  check(hipFree(in));
  check(hipFree(out));
  for (const float value : matrix) std::printf("%g ", value);
}
