// The tile takes 64 KiB. AMD allows that; NVIDIA allows 48 KiB until the program asks for more.
#include "harness.hpp"

constexpr unsigned side = 128;
constexpr int bytes = sizeof(float) * side * side;

__global__ void transpose(float* out, const float* in) {
  HIP_DYNAMIC_SHARED(float, tile)
  const unsigned x = threadIdx.x;
  for (unsigned y = 0; y < side; ++y) tile[y * side + x] = in[y * side + x];
  __syncthreads();
  for (unsigned y = 0; y < side; ++y) out[y * side + x] = tile[x * side + y];
}

void launch(float* out, const float* in) {
  // fix: const auto* kernel = reinterpret_cast<const void*>(transpose);
  // fix: HIP_CHECK(hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, bytes));
  hipLaunchKernelGGL(transpose, 1, side, bytes, nullptr, out, in);
}

int main() {
  return try_transpose(side, launch);
}
