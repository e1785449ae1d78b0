// Multiply as in exercise 26, with the instructions that lie beneath wmma. This exercise is for
// NVIDIA's sm_80 or later, and is judged as an H100 on any machine.
//
// Budget: that of exercise 26, but with no spare column; every load from shared memory is an
// ldmatrix of four matrices, or as wide.
// Read first: "ldmatrix, mma.sync and a swizzle" in docs/tensor_cores.md.
#include <cuda_pipeline.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int side = 128;
constexpr int step = 64;  // Of the depth, for each filling of the tiles.
constexpr int threads = 128;

// Lanes 8 * i to 8 * i + 7 each point at a row of matrix i. Every lane gets its part of it in
// to[i].
__device__ void ldmatrix(unsigned (&to)[4], const __half* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row)))
               : "memory");
}

// Adds the products of 16 rows of `a` and 8 rows of `b`, each 16 deep, to 16 x 8 sums.
__device__ void mma(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

struct alignas(16) Tiles {
  __half a[side][step];
  __half b[side][step];
};

// Where the eight halves from column k lie, in a row of a tile.
__device__ int swizzled(int row, int k) {
  return k ^ (row % 8 * 8);
}

__device__ void start_copies(__half (*tile)[step], const __half* from, int depth) {
  const int row = threadIdx.x / 8;
  const int k = threadIdx.x % 8 * 8;
#pragma unroll
  for (int top = 0; top < side; top += threads / 8) {
    // Only the second term differs between these copies, and it is the same in every thread.
    const size_t offset = size_t(row * depth + k) + size_t(top) * depth;
    __pipeline_memcpy_async(&tile[top + row][swizzled(row, k)], &from[offset], 16);
  }
}

__global__ void __launch_bounds__(threads)
    multiply(float* c, const __half* a, const __half* b, int cols, int depth, int stages) {
  HIP_DYNAMIC_SHARED(Tiles, ring)
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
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

  float sums[4][8][4] = {};
  int slot = 0;
  for (int start = 0; start < depth; start += step) {
    __pipeline_wait_prior(stages - 2);
    __syncthreads();
    fetch((slot == 0 ? stages : slot) - 1, start + (stages - 1) * step);
#pragma unroll
    for (int k = 0; k < step; k += 16) {
      unsigned from_a[4][4];
      unsigned from_b[4][4];
      // The order of the four matrices puts the registers of one mma side by side.
      const int k_of_a = swizzled(lane, k + lane / 16 * 8);
      const int k_of_b = swizzled(lane, k + lane / 8 % 2 * 8);
      for (int i = 0; i < 4; ++i) {
        ldmatrix(from_a[i], &ring[slot].a[row + 16 * i + lane % 16][k_of_a]);
        ldmatrix(from_b[i], &ring[slot].b[col + 16 * i + lane / 16 * 8 + lane % 8][k_of_b]);
      }
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
          mma(sums[i][2 * j], from_a[i], from_b[j][0], from_b[j][1]);
          mma(sums[i][2 * j + 1], from_a[i], from_b[j][2], from_b[j][3]);
        }
      }
    }
    if (++slot == stages) slot = 0;
  }

#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 8; ++j) {
      float* const out = &c[(top + row + 16 * i + lane / 4) * cols + left + col + 8 * j];
      const float* const own = sums[i][j];
      reinterpret_cast<float2*>(out)[lane % 4] = make_float2(own[0], own[1]);
      reinterpret_cast<float2*>(out + 8 * cols)[lane % 4] = make_float2(own[2], own[3]);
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
