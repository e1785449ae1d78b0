// Adjacent results, flat loops to fill the tiles, and a's tile transposed and padded.
#include <hip/hip_runtime.h>

__global__ void multiply(float* c, const float* a, const float* b, int rows, int cols, int depth,
                         int side) {
  HIP_DYNAMIC_SHARED(float, tile_b)
  float* const tile_a = tile_b + 16 * side;
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int y = 4 * (threadIdx.x / (side / 4));
  const int x = 4 * (threadIdx.x % (side / 4));
  float sums[16] = {};
  for (int start = 0; start < depth; start += 16) {
    for (int i = threadIdx.x; i < 16 * side; i += blockDim.x) {
      const bool in_a = top + i / 16 < rows && start + i % 16 < depth;
      const bool in_b = start + i / side < depth && left + i % side < cols;
      tile_a[i % 16 * (side + 1) + i / 16] = in_a ? a[(top + i / 16) * depth + start + i % 16] : 0;
      tile_b[i] = in_b ? b[(start + i / side) * cols + left + i % side] : 0;
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      const float4 four = *reinterpret_cast<const float4*>(tile_b + k * side + x);
      for (int i = 0; i < 4; ++i) {
        const float factor = tile_a[k * (side + 1) + y + i];
        sums[4 * i] += factor * four.x;
        sums[4 * i + 1] += factor * four.y;
        sums[4 * i + 2] += factor * four.z;
        sums[4 * i + 3] += factor * four.w;
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 16; ++i) {
    const int row = top + y + i / 4;
    const int col = left + x + i % 4;
    if (row < rows && col < cols) c[row * cols + col] = sums[i];
  }
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int side) {
  const size_t bytes = sizeof(float) * 16 * (2 * side + 1);
  hipLaunchKernelGGL(multiply, dim3(cols / side + 1, rows / side + 1), side * side / 16, bytes,
                     nullptr, c, a, b, rows, cols, depth, side);
}
