// The step before exercise 19: one result for each thread, and two shared loads for each product.
#include <hip/hip_runtime.h>

#include <algorithm>

__global__ void multiply(float* c, const float* a, const float* b, int rows, int cols, int depth,
                         int side) {
  HIP_DYNAMIC_SHARED(float, tile_a)
  float* const tile_b = tile_a + side * side;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * side + y;
  const int col = blockIdx.x * side + x;
  float sum = 0;
  for (int start = 0; start < depth; start += side) {
    tile_a[y * side + x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
    tile_b[y * side + x] = start + y < depth && col < cols ? b[(start + y) * cols + col] : 0;
    __syncthreads();
    for (int k = 0; k < side; ++k) sum += tile_a[y * side + k] * tile_b[k * side + x];
    __syncthreads();
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int side) {
  side = std::min(side, 32);  // A block has at most 1024 threads.
  const dim3 grid((cols + side - 1) / side, (rows + side - 1) / side);
  const size_t bytes = 2 * sizeof(float) * side * side;
  hipLaunchKernelGGL(multiply, grid, dim3(side, side), bytes, nullptr, c, a, b, rows, cols, depth,
                     side);
}
