// The launch is given the tile's number of floats, but it counts in bytes.
#include "harness.hpp"

constexpr unsigned side = 32;
constexpr unsigned pitch = side + 1;
constexpr unsigned floats = side * pitch;

__global__ void transpose(float* out, const float* in) {
  HIP_DYNAMIC_SHARED(float, tile)
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  tile[y * pitch + x] = in[y * side + x];
  __syncthreads();
  out[y * side + x] = tile[x * pitch + y];
}

void launch(float* out, const float* in) {
  const size_t bytes = floats;  // fix: const size_t bytes = sizeof(float) * floats;
  hipLaunchKernelGGL(transpose, 1, dim3(side, side), bytes, nullptr, out, in);
}

int main() {
  return try_transpose(side, launch);
}
