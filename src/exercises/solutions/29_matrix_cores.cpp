// Multiply halves as in exercise 26, on AMD's matrix cores: c[row][col] is the sum, over k, of
// a[row][k] * b[col][k]. `rows` and `cols` are multiples of `side`, and `depth` of `step`. Give
// each side x side patch of `c` a block of four wavefronts, and each wavefront a quarter of it.
//
// This exercise is judged as an MI300X on any machine. Its solution has been compiled for gfx942,
// but never run on one.
//
// Budget: a block loads each value that it needs once, coalesced; two dynamic tiles, with at most
// eight spare columns; a wavefront loads each half that it needs from shared memory once; no bank
// conflict.
// Read first: "AMD's matrix cores" in docs/tensor_cores.md.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int side = 128;
constexpr int step = 64;  // Of the depth, for each filling of the tiles.
constexpr int threads = 256;

using Halves = _Float16 __attribute__((ext_vector_type(4)));  // Four, in 8 bytes.
using Floats = float __attribute__((ext_vector_type(4)));     // Index it like an array.

// Adds the products of 16 rows of `a` and 16 rows of `b`, each 16 deep, to 16 x 16 sums.
__device__ void mfma(Floats& sums, Halves a, Halves b) {
  sums = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, sums, 0, 0, 0);
}

constexpr int width = step / 4;   // Of a tile, in Halves.
constexpr int pitch = width + 1;  // Each row starts two banks after the one before.

__device__ void fill(Halves* tile, const __half* from, int depth) {
  const int k = threadIdx.x % width;
#pragma unroll
  for (int top = 0; top < side; top += threads / width) {
    const int row = top + threadIdx.x / width;
    tile[row * pitch + k] = reinterpret_cast<const Halves*>(&from[row * depth])[k];
  }
}

__global__ void __launch_bounds__(threads)
    multiply(float* c, const __half* a, const __half* b, int cols, int depth) {
  HIP_DYNAMIC_SHARED(Halves, tile_a)
  Halves* const tile_b = tile_a + side * pitch;
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int wavefront = threadIdx.x / 64;
  const int row = wavefront / 2 * 64;
  const int col = wavefront % 2 * 64;
  const int x = threadIdx.x % 16;
  const int y = threadIdx.x % 64 / 16;

  Floats sums[4][4] = {};
  for (int start = 0; start < depth; start += step) {
    fill(tile_a, &a[top * depth + start], depth);
    fill(tile_b, &b[left * depth + start], depth);
    __syncthreads();
    for (int k = 0; k < width; k += 4) {
      Halves from_a[4];
      Halves from_b[4];
      for (int i = 0; i < 4; ++i) {
        from_a[i] = tile_a[(row + 16 * i + x) * pitch + k + y];
        from_b[i] = tile_b[(col + 16 * i + x) * pitch + k + y];
      }
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) mfma(sums[i][j], from_a[i], from_b[j]);
      }
    }
    __syncthreads();  // Before the tiles are refilled.
  }

#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      float* const out = &c[(top + row + 16 * i + 4 * y) * cols + left + col + 16 * j + x];
      for (int n = 0; n < 4; ++n) out[n * cols] = sums[i][j][n];
    }
  }
}

void launch(float* c, const __half* a, const __half* b, int rows, int cols, int depth) {
  const size_t bytes = 2 * sizeof(Halves) * side * pitch;
  hipLaunchKernelGGL(multiply, dim3(cols / side, rows / side), threads, bytes, nullptr, c, a, b,
                     cols, depth);
}
