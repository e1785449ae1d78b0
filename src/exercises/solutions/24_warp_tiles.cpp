// Multiply two matrices as in exercise 19: `a` is rows x depth, `b` is depth x cols, and `c` is
// rows x cols. `rows` and `cols` are multiples of `side`, and `depth` of `step`, so there are no
// edges. Give each side x side patch of `c` a block of `threads`, and each thread 8 x 8 results.
//
// Budget: a block loads each value that it needs once, coalesced; two dynamic tiles, with at most
// four spare columns each; at most one float is loaded from shared memory for every four products;
// every load, and every store to global memory, moves 16 bytes; no bank conflict.
// Read first: "Vector loads and warp tiles" in docs/tensor_cores.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int side = 128;
constexpr int step = 16;  // Of the depth, for each filling of the tiles.
constexpr int threads = 256;

// These move four floats in one instruction. The address must be a multiple of 16 bytes.
__device__ void load4(float* to, const float* from) {
  const float4 four = *reinterpret_cast<const float4*>(from);
  to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}
__device__ void store4(float* to, const float* from) {
  *reinterpret_cast<float4*>(to) = make_float4(from[0], from[1], from[2], from[3]);
}

constexpr int pitch = side + 4;  // Of a's tile, which is held transposed: a row for each k.

__device__ void fill_tiles(float* tile_a, float* tile_b, const float* a, const float* b, int cols,
                           int depth) {
  const int t = threadIdx.x;
#pragma unroll
  for (int first = 0; first < step; first += 8) {
    float four[4];
    const int row = t / 2;  // Two lanes share a sector of `a`.
    const int k = first + t % 2 * 4;
    load4(four, &a[row * depth + k]);
    for (int i = 0; i < 4; ++i) tile_a[(k + i) * pitch + row] = four[i];
    load4(four, &b[(first + t / 32) * cols + t % 32 * 4]);
    store4(&tile_b[(first + t / 32) * side + t % 32 * 4], four);
  }
}

__global__ void __launch_bounds__(threads, 2)
    multiply(float* c, const float* a, const float* b, int cols, int depth) {
  HIP_DYNAMIC_SHARED(float4, memory)
  auto* const tile_a = reinterpret_cast<float*>(memory);
  float* const tile_b = tile_a + step * pitch;
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  // 32 threads own 32 x 64 results. Each has a 4 x 4 square in each quarter of those.
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int row = warp / 2 * 32 + lane / 8 * 4;
  const int col = warp % 2 * 64 + lane % 8 * 4;

  float sums[8][8] = {};
  for (int start = 0; start < depth; start += step) {
    fill_tiles(tile_a, tile_b, &a[top * depth + start], &b[start * cols + left], cols, depth);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < step; ++k) {
      float from_a[8];
      float from_b[8];
      for (int i = 0; i < 8; i += 4) load4(&from_a[i], &tile_a[k * pitch + row + 4 * i]);
      for (int j = 0; j < 8; j += 4) load4(&from_b[j], &tile_b[k * side + col + 8 * j]);
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();  // Before the tiles are refilled.
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    float* const out = &c[(top + row + i / 4 * 16 + i % 4) * cols + left + col];
    for (int j = 0; j < 8; j += 4) store4(&out[8 * j], &sums[i][j]);
  }
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth) {
  const size_t bytes = sizeof(float) * step * (pitch + side);
  hipLaunchKernelGGL(multiply, dim3(cols / side, rows / side), threads, bytes, nullptr, c, a, b,
                     cols, depth);
}
