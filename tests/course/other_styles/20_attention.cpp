// A thread for each query, which updates its running softmax after every key.
#include <hip/hip_runtime.h>

#include <cfloat>

__device__ void fetch(float* tile, const float* from, int rows, int depth) {
  for (int i = threadIdx.x; i < rows * depth; i += blockDim.x) {
    tile[i / depth * (depth + 1) + i % depth] = from[i];
  }
}

__global__ void attend(float* out, const float* q, const float* k, const float* v, int queries,
                       int keys, int depth) {
  HIP_DYNAMIC_SHARED(float, tile_q)
  const int side = blockDim.x;
  const int pitch = depth + 1;
  float* const tile_k = tile_q + side * pitch;
  float* const tile_v = tile_k + side * pitch;
  float* const sums = tile_v + side * pitch;
  const int t = threadIdx.x;
  const int first = blockIdx.x * side;
  const int height = min(side, queries - first);
  fetch(tile_q, q + first * depth, height, depth);
  for (int col = 0; col < depth; ++col) sums[t * pitch + col] = 0;
  float top = -FLT_MAX;
  float total = 0;
  for (int start = 0; start < keys; start += side) {
    const int count = min(side, keys - start);
    fetch(tile_k, k + start * depth, count, depth);
    fetch(tile_v, v + start * depth, count, depth);
    __syncthreads();
    for (int j = 0; j < count && t < height; ++j) {
      float score = 0;
      for (int col = 0; col < depth; ++col) {
        score += tile_q[t * pitch + col] * tile_k[j * pitch + col];
      }
      score *= rsqrtf(static_cast<float>(depth));
      const float shrink = expf(top - fmaxf(top, score));
      top = fmaxf(top, score);
      const float weight = expf(score - top);
      total = total * shrink + weight;
      for (int col = 0; col < depth; ++col) {
        sums[t * pitch + col] = sums[t * pitch + col] * shrink + weight * tile_v[j * pitch + col];
      }
    }
    __syncthreads();
  }
  for (int col = 0; col < depth && t < height; ++col) sums[t * pitch + col] /= total;
  __syncthreads();
  for (int i = t; i < height * depth; i += side) {
    out[first * depth + i] = sums[i / depth * pitch + i % depth];
  }
}

void launch(float* out, const float* q, const float* k, const float* v, int queries, int keys,
            int depth, int side) {
  hipLaunchKernelGGL(attend, (queries + side - 1) / side, side,
                     4 * sizeof(float) * side * (depth + 1), nullptr, out, q, k, v, queries, keys,
                     depth);
}
