// Attention. `q` has a row for each query; `k` and `v` have a row for each key; `out` has a row for
// each query. Every row is `depth` floats long. For query i, and every key j:
//
//   score[j] = (the sum, over col, of q[i][col] * k[j][col]) / sqrt(depth)
//   share[j] = the softmax of those scores, as in exercise 17
//   out[i]   = the sum, over j, of share[j] * (row j of v)
//
//   q  0    k  1    v  10    out  20        the scores are 0 and 0, so the shares are equal
//      9       2       30         29.998    the scores are 9 and 18
//
// Give each `side` queries a block, which steps through the keys `side` at a time. `side` is from 1
// to 32, `depth` is from 1 to 64, and there can be any number of keys. A score can be too large, or
// too negative, for expf. A result must be right to one part in 1000.
//
// Budget: a block loads each of its queries, each key and each value once, coalesced, and stores
// each result once; dynamic shared memory for at most four side x depth tiles and two side x side
// tiles, each with one spare column; no atomics; no bank conflict at side 32 and depth 64.
// Read first: "Attention" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include <cmath>

#include "support/hip_check.hpp"

// Where each array starts, in floats. The kernel and the launch both go by this.
struct Layout {
  int pitch, q = 0, k, v, sums, scores, weights, end;

  __host__ __device__ Layout(int side, int depth)
      : pitch(depth | 1),  // Odd, since a warp reads the keys by column.
        k(q + side * pitch),
        v(k + side * pitch),
        sums(v + side * pitch),
        scores(sums + side * pitch),
        weights(scores + side * side),
        end(weights + side * side) {}
};

// Thread (y, x) works out the score of query y for key x. It also owns the columns x, x + side and
// so on of row y, in every side x depth tile.
__global__ void attend(float* out, const float* q, const float* k, const float* v, int queries,
                       int keys, int depth, int side) {
  HIP_DYNAMIC_SHARED(float, memory)
  const Layout at(side, depth);
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  float* const own_q = memory + at.q + y * at.pitch;
  float* const tile_k = memory + at.k;
  float* const tile_v = memory + at.v;
  float* const sums = memory + at.sums + y * at.pitch;
  float* const scores = memory + at.scores + y * side;
  float* const weights = memory + at.weights + y * side;

  const int query = blockIdx.x * side + y;
  for (int col = x; col < depth; col += side) {
    own_q[col] = query < queries ? q[query * depth + col] : 0;
    sums[col] = 0;
  }

  float largest = -INFINITY;  // Of the query's scores so far.
  float total = 0;            // Of its weights so far.
  for (int start = 0; start < keys; start += side) {
    const int count = min(side, keys - start);
    for (int col = x; col < depth && y < count; col += side) {
      tile_k[y * at.pitch + col] = k[(start + y) * depth + col];
      tile_v[y * at.pitch + col] = v[(start + y) * depth + col];
    }
    __syncthreads();

    float score = -INFINITY;  // Where there is no key, this gives a weight of 0.
    if (x < count) {
      score = 0;
      for (int col = 0; col < depth; ++col) score += own_q[col] * tile_k[x * at.pitch + col];
      score /= sqrtf(static_cast<float>(depth));
    }
    scores[x] = score;
    __syncthreads();

    const float before = largest;
    for (int j = 0; j < count; ++j) largest = fmaxf(largest, scores[j]);
    const float shrink = expf(before - largest);
    weights[x] = expf(score - largest);
    __syncthreads();

    total *= shrink;
    for (int j = 0; j < count; ++j) total += weights[j];
    for (int col = x; col < depth; col += side) {
      float sum = sums[col] * shrink;
      for (int j = 0; j < count; ++j) sum += weights[j] * tile_v[j * at.pitch + col];
      sums[col] = sum;
    }
    __syncthreads();  // Before the tiles are refilled.
  }

  if (query >= queries) return;
  for (int col = x; col < depth; col += side) out[query * depth + col] = sums[col] / total;
}

void launch(float* out, const float* q, const float* k, const float* v, int queries, int keys,
            int depth, int side) {
  const int blocks = (queries + side - 1) / side;
  const size_t bytes = sizeof(float) * Layout(side, depth).end;
  hipLaunchKernelGGL(attend, blocks, dim3(side, side), bytes, nullptr, out, q, k, v, queries, keys,
                     depth, side);
}
