// Multiply halves on tensor cores, through wmma, and sum in floats. As in exercise 8, c[row][col]
// is the sum, over k, of a[row][k] * b[col][k]: `a` is rows x depth, and `b` is cols x depth.
// `rows` and `cols` are multiples of `side`, and `depth` of `step`.
//
// Give each side x side patch of `c` a block of four warps, and each warp a quarter of it. Fetch
// the tiles through a ring, as in exercise 25; `stages` is 2 or 3. This exercise is for NVIDIA's
// sm_80 or later, and is judged as an H100 on any machine.
//
// Budget: a block fetches each value that it needs once, coalesced and asynchronously, `stages` - 1
// tiles ahead; room for `stages` pairs of tiles, with at most eight spare columns; one barrier for
// each step; a warp loads each half that it needs from shared memory once; no bank conflict.
// Read first: "Tensor cores" in docs/tensor_cores.md.
#include <cuda_pipeline.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <mma.h>

#include "support/hip_check.hpp"

namespace wmma = nvcuda::wmma;
using FragmentOfA = wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major>;
using FragmentOfB = wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major>;
using FragmentOfC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int side = 128;
constexpr int step = 64;  // Of the depth, for each filling of the tiles.
constexpr int threads = 128;

constexpr int pitch = step + 8;  // Each row starts four banks after the one before.

struct alignas(32) Tiles {
  __half a[side][pitch];
  __half b[side][pitch];
};

__device__ void start_copies(__half (*tile)[pitch], const __half* from, int depth) {
  const int k = threadIdx.x % 8 * 8;
#pragma unroll
  for (int top = 0; top < side; top += threads / 8) {
    const int row = top + threadIdx.x / 8;
    __pipeline_memcpy_async(&tile[row][k], &from[row * depth + k], 16);
  }
}

__global__ void __launch_bounds__(threads)
    multiply(float* c, const __half* a, const __half* b, int cols, int depth, int stages) {
  HIP_DYNAMIC_SHARED(Tiles, ring)
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int warp = threadIdx.x / 32;
  const int row = warp / 2 * 64;
  const int col = warp % 2 * 64;

  const auto fetch = [&](int slot, int start) {
    if (start < depth) {
      start_copies(ring[slot].a, &a[top * depth + start], depth);
      start_copies(ring[slot].b, &b[left * depth + start], depth);
    }
    __pipeline_commit();
  };
  for (int slot = 0; slot < stages - 1; ++slot) fetch(slot, slot * step);

  FragmentOfC sums[4][4];
  for (int i = 0; i < 16; ++i) wmma::fill_fragment(sums[i / 4][i % 4], 0.0F);
  int slot = 0;
  for (int start = 0; start < depth; start += step) {
    __pipeline_wait_prior(stages - 2);
    __syncthreads();
    fetch((slot == 0 ? stages : slot) - 1, start + (stages - 1) * step);
#pragma unroll
    for (int k = 0; k < step; k += 16) {
      FragmentOfA from_a[4];
      FragmentOfB from_b[4];
      for (int i = 0; i < 4; ++i) {
        wmma::load_matrix_sync(from_a[i], &ring[slot].a[row + 16 * i][k], pitch);
        wmma::load_matrix_sync(from_b[i], &ring[slot].b[col + 16 * i][k], pitch);
      }
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) wmma::mma_sync(sums[i][j], from_a[i], from_b[j], sums[i][j]);
      }
    }
    if (++slot == stages) slot = 0;
  }

#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      float* const out = &c[(top + row + 16 * i) * cols + left + col + 16 * j];
      wmma::store_matrix_sync(out, sums[i][j], cols, wmma::mem_row_major);
    }
  }
}

void launch(float* c, const __half* a, const __half* b, int rows, int cols, int depth, int stages) {
  const int bytes = stages * static_cast<int>(sizeof(Tiles));
  HIP_CHECK(hipFuncSetAttribute(reinterpret_cast<const void*>(multiply),
                                hipFuncAttributeMaxDynamicSharedMemorySize, bytes));
  hipLaunchKernelGGL(multiply, dim3(cols / side, rows / side), threads, bytes, nullptr, c, a, b,
                     cols, depth, stages);
}
