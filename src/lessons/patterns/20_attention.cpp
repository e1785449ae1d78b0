// The step before exercise 20: a block for each query, which holds a score for every key. Each
// block loads all of k and v, and the bytes grow with the keys.
#include <hip/hip_runtime.h>

#include <cmath>

constexpr int threads = 64;

__global__ void attend(float* out, const float* q, const float* k, const float* v, int keys,
                       int depth) {
  HIP_DYNAMIC_SHARED(float, scores)
  const int t = threadIdx.x;
  const int query = blockIdx.x;
  for (int key = t; key < keys; key += threads) {
    float dot = 0;
    for (int col = 0; col < depth; ++col) dot += q[query * depth + col] * k[key * depth + col];
    scores[key] = dot / sqrtf(static_cast<float>(depth));
  }
  __syncthreads();

  float largest = -INFINITY;
  for (int key = 0; key < keys; ++key) largest = fmaxf(largest, scores[key]);
  for (int col = t; col < depth; col += threads) {
    float total = 0;
    float sum = 0;
    for (int key = 0; key < keys; ++key) {
      const float weight = expf(scores[key] - largest);
      total += weight;
      sum += weight * v[key * depth + col];
    }
    out[query * depth + col] = sum / total;
  }
}

void launch(float* out, const float* q, const float* k, const float* v, int queries, int keys,
            int depth, int /*side*/) {
  const size_t bytes = sizeof(float) * keys;
  hipLaunchKernelGGL(attend, queries, threads, bytes, nullptr, out, q, k, v, keys, depth);
}
