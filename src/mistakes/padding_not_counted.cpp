// The kernel pads each row of the tile, and the launch does not know.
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
  const size_t row = sizeof(float) * side;  // fix: const size_t row = sizeof(float) * pitch;
  hipLaunchKernelGGL(transpose, 1, dim3(side, side), side * row, nullptr, out, in);
}

int main() {
  return try_transpose(side, launch);
}
