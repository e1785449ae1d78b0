// The kernel declares a dynamic tile, and the launch gives it no bytes.
#include "harness.hpp"

constexpr unsigned side = 32;
constexpr unsigned pitch = side + 1;

__global__ void transpose(float* out, const float* in) {
  HIP_DYNAMIC_SHARED(float, tile)
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  tile[y * pitch + x] = in[y * side + x];
  __syncthreads();
  out[y * side + x] = tile[x * pitch + y];
}

void launch(float* out, const float* in) {
  const size_t bytes = 0;  // fix: const size_t bytes = sizeof(float) * side * pitch;
  hipLaunchKernelGGL(transpose, 1, dim3(side, side), bytes, nullptr, out, in);
}

int main() {
  return try_transpose(side, launch);
}
