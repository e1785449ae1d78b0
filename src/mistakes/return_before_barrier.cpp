// Threads outside the matrix return early, and the others wait at the barrier without them.
#include "harness.hpp"

constexpr unsigned side = 32;
constexpr unsigned size = 30;

__global__ void transpose(float* out, const float* in) {
  HIP_DYNAMIC_SHARED(float, tile)
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  if (x >= size || y >= size) return;  // fix: if (x < size && y < size)
  tile[y * side + x] = in[y * size + x];
  __syncthreads();
  if (x < size && y < size) out[y * size + x] = tile[x * side + y];
}

void launch(float* out, const float* in) {
  const size_t bytes = sizeof(float) * side * side;
  hipLaunchKernelGGL(transpose, 1, dim3(side, side), bytes, nullptr, out, in);
}

int main() {
  return try_transpose(size, launch);
}
