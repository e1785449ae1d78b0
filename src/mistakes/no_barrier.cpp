// Threads read the tile without waiting for the others to fill it.
#include "harness.hpp"

constexpr unsigned side = 32;

__global__ void transpose(float* out, const float* in) {
  HIP_DYNAMIC_SHARED(float, tile)
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  tile[y * side + x] = in[y * side + x];
  // fix: __syncthreads();
  out[y * side + x] = tile[x * side + y];
}

void launch(float* out, const float* in) {
  const size_t bytes = sizeof(float) * side * side;
  hipLaunchKernelGGL(transpose, 1, dim3(side, side), bytes, nullptr, out, in);
}

int main() {
  return try_transpose(side, launch);
}
