// Shuffles in place of trees, the fast exponential, and the row ahead of the scratch space.
#include <hip/hip_runtime.h>

#include <cfloat>

template <typename Combine>
__device__ float reduce(float value, float* of_warp, Combine combine) {
  for (int half = warpSize / 2; half > 0; half /= 2) {
    value = combine(value, __shfl_xor(value, half));
  }
  __syncthreads();
  if (threadIdx.x % warpSize == 0) of_warp[threadIdx.x / warpSize] = value;
  __syncthreads();
  value = of_warp[0];
  for (int warp = 1; warp < 256 / warpSize; ++warp) value = combine(value, of_warp[warp]);
  return value;
}

__global__ void softmax(float* out, const float* in, int cols) {
  HIP_DYNAMIC_SHARED(float, row)
  for (int col = threadIdx.x; col < cols; col += 256) row[col] = in[blockIdx.x * cols + col];
  float top = -FLT_MAX;
  for (int col = threadIdx.x; col < cols; col += 256) top = fmaxf(top, row[col]);
  top = reduce(top, row + cols, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += 256) sum += __expf(row[col] - top);
  const float scale = 1 / reduce(sum, row + cols, [](float a, float b) { return a + b; });
  for (int col = threadIdx.x; col < cols; col += 256) {
    out[blockIdx.x * cols + col] = __expf(row[col] - top) * scale;
  }
}

void launch(float* out, const float* in, int rows, int cols) {
  hipLaunchKernelGGL(softmax, rows, 256, sizeof(float) * (cols + 8), nullptr, out, in, cols);
}
