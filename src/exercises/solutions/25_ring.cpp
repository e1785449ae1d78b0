// Multiply as in exercise 24, but fetch the tiles with asynchronous copies, into a ring of `stages`
// buffers. `stages` is from 2 to 5, and the depth may have fewer steps than that. This exercise is
// for NVIDIA's sm_80 or later, and is judged as an H100 on any machine.
//
// Budget: that of exercise 24, with room for `stages` pairs of tiles, but a copy may be narrow.
// Every value comes by an asynchronous copy; a thread has `stages` - 1 tiles on their way at once;
// one barrier for each step.
// Read first: "A ring of buffers" in docs/tensor_cores.md.
#include <cuda_pipeline.h>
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

struct alignas(16) Tiles {
  float a[step][side + 4];  // Transposed.
  float b[step][side];
};

__device__ void start_copies(Tiles& tiles, const float* a, const float* b, int cols, int depth) {
  const unsigned t = threadIdx.x;
  // Only a copy of one float can transpose. Eight lanes share a sector of `a`.
  a += t / 8 * depth + t % 8;
#pragma unroll
  for (int row = 0; row < side; row += threads / 8) {
    const float* const from = &a[row * depth];
    for (int k = 0; k < step; k += 8) {
      __pipeline_memcpy_async(&tiles.a[k + t % 8][row + t / 8], &from[k], 4);
    }
  }
  b += t / 32 * cols + t % 32 * 4;
#pragma unroll
  for (int k = 0; k < step; k += threads / 32) {
    __pipeline_memcpy_async(&tiles.b[k + t / 32][t % 32 * 4], &b[k * cols], 16);
  }
}

__global__ void __launch_bounds__(threads, 2)
    multiply(float* c, const float* a, const float* b, int cols, int depth, int stages) {
  HIP_DYNAMIC_SHARED(Tiles, ring)
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int row = warp / 2 * 32 + lane / 8 * 4;
  const int col = warp % 2 * 64 + lane % 8 * 4;

  // Past the end it commits an empty batch, so that the waits still count right.
  const auto fetch = [&](int slot, int start) {
    if (start < depth) {
      start_copies(ring[slot], &a[top * depth + start], &b[start * cols + left], cols, depth);
    }
    __pipeline_commit();
  };
  for (int slot = 0; slot < stages - 1; ++slot) fetch(slot, slot * step);

  float sums[8][8] = {};
  int slot = 0;
  for (int start = 0; start < depth; start += step) {
    __pipeline_wait_prior(stages - 2);
    __syncthreads();  // All threads' copies are here, and all have left the slot before this one.
    fetch((slot == 0 ? stages : slot) - 1, start + (stages - 1) * step);
#pragma unroll
    for (int k = 0; k < step; ++k) {
      float from_a[8];
      float from_b[8];
      for (int i = 0; i < 8; i += 4) load4(&from_a[i], &ring[slot].a[k][row + 4 * i]);
      for (int j = 0; j < 8; j += 4) load4(&from_b[j], &ring[slot].b[k][col + 8 * j]);
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    if (++slot == stages) slot = 0;
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    float* const out = &c[(top + row + i / 4 * 16 + i % 4) * cols + left + col];
    for (int j = 0; j < 8; j += 4) store4(&out[8 * j], &sums[i][j]);
  }
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int stages) {
  const int bytes = stages * static_cast<int>(sizeof(Tiles));
  HIP_CHECK(hipFuncSetAttribute(reinterpret_cast<const void*>(multiply),
                                hipFuncAttributeMaxDynamicSharedMemorySize, bytes));
  hipLaunchKernelGGL(multiply, dim3(cols / side, rows / side), threads, bytes, nullptr, c, a, b,
                     cols, depth, stages);
}
