// The padded transpose of exercise 6 again, with a `side` from 1 to 120. Two limits now get in the
// way: a block's threads, and the shared memory that a launch gets without asking.
//
//   side = 120    tile  120 rows x 121 floats x 4 bytes = 58,080 bytes
//
// Budget: a block for each patch; no more sectors than a copy takes; a dynamic tile that holds the
// whole patch, with at most one spare column and few bank conflicts.
// Read first: lesson 9 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void transpose(float* out, const float* in, int rows, int cols, int side, int pitch) {
  HIP_DYNAMIC_SHARED(float, tile)
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int height = min(side, rows - top);
  const int width = min(side, cols - left);
  for (int row = threadIdx.y; row < height; row += blockDim.y) {
    for (int col = threadIdx.x; col < width; col += blockDim.x) {
      tile[row * pitch + col] = in[(top + row) * cols + left + col];
    }
  }
  __syncthreads();
  for (int col = threadIdx.y; col < width; col += blockDim.y) {
    for (int row = threadIdx.x; row < height; row += blockDim.x) {
      out[(left + col) * rows + top + row] = tile[row * pitch + col];
    }
  }
}

void launch(float* out, const float* in, int rows, int cols, int side) {
  const int pitch = side % 2 == 0 ? side + 1 : side;
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  const size_t bytes = sizeof(float) * side * pitch;
  const auto* kernel = reinterpret_cast<const void*>(transpose);
  HIP_CHECK(hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(bytes)));
  hipLaunchKernelGGL(transpose, grid, dim3(32, 32), bytes, nullptr, out, in, rows, cols, side,
                     pitch);
}
