// A tile of doubles follows three floats, at offset 12: not a multiple of 8.
#include "harness.hpp"

constexpr unsigned side = 32;
constexpr size_t offset = 3 * sizeof(float);  // fix: constexpr size_t offset = 2 * sizeof(double);

__global__ void transpose(float* out, const float* in) {
  HIP_DYNAMIC_SHARED(double, memory)
  auto* const tile = reinterpret_cast<double*>(reinterpret_cast<char*>(memory) + offset);
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  tile[y * side + x] = in[y * side + x];
  __syncthreads();
  out[y * side + x] = static_cast<float>(tile[x * side + y]);
}

void launch(float* out, const float* in) {
  const size_t bytes = offset + sizeof(double) * side * side;
  hipLaunchKernelGGL(transpose, 1, dim3(side, side), bytes, nullptr, out, in);
}

int main() {
  return try_transpose(side, launch);
}
