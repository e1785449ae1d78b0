// The kernel pads each row of a static tile that was declared without padding.
#include "harness.hpp"

constexpr unsigned side = 32;
constexpr unsigned pitch = side + 1;

__global__ void transpose(float* out, const float* in) {
  __shared__ float tile[side * side];  // fix: __shared__ float tile[side * pitch];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  tile[y * pitch + x] = in[y * side + x];
  __syncthreads();
  out[y * side + x] = tile[x * pitch + y];
}

void launch(float* out, const float* in) {
  hipLaunchKernelGGL(transpose, 1, dim3(side, side), 0, nullptr, out, in);
}

int main() {
  return try_transpose(side, launch);
}
