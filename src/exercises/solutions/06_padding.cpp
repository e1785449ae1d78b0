// Start from your answer to exercise 5. A warp that reads a column of its tile waits for one bank
// again and again. Remove those conflicts by leaving a gap after each row.
//
//   side = 2    tile  1 2 _ 4 5 _    (_ is never used)
//
// `side` is from 1 to 32. The banks are judged at 32 and at 31.
//
// Budget: as before, with at most one spare column; one pass for each shared access.
// Read first: lessons 5 and 6 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void transpose(float* out, const float* in, int rows, int cols, int side, int pitch) {
  HIP_DYNAMIC_SHARED(float, tile)
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  if (top + y < rows && left + x < cols) {
    tile[y * pitch + x] = in[(top + y) * cols + left + x];
  }
  __syncthreads();
  if (left + y < cols && top + x < rows) {
    out[(left + y) * rows + top + x] = tile[x * pitch + y];
  }
}

void launch(float* out, const float* in, int rows, int cols, int side) {
  const int pitch = side % 2 == 0 ? side + 1 : side;
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  const size_t bytes = sizeof(float) * side * pitch;
  hipLaunchKernelGGL(transpose, grid, dim3(side, side), bytes, nullptr, out, in, rows, cols, side,
                     pitch);
}
