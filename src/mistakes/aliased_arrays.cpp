// Two extern arrays look separate, but both start at the first byte of the one allocation.
#include "harness.hpp"

constexpr unsigned side = 32;
constexpr unsigned floats = side * side;

__global__ void transpose(float* out, const float* in) {
  HIP_DYNAMIC_SHARED(float, once)
  HIP_DYNAMIC_SHARED(float, twice)  // fix: float* const twice = once + floats;
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  once[y * side + x] = in[y * side + x];
  twice[y * side + x] = 2 * in[y * side + x];
  __syncthreads();
  out[y * side + x] = twice[x * side + y] - once[x * side + y];
}

void launch(float* out, const float* in) {
  const size_t bytes = 2 * sizeof(float) * floats;
  hipLaunchKernelGGL(transpose, 1, dim3(side, side), bytes, nullptr, out, in);
}

int main() {
  return try_transpose(side, launch);
}
