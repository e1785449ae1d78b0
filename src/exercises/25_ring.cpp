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

__global__ void __launch_bounds__(threads, 2)
    multiply(float* c, const float* a, const float* b, int cols, int depth, int stages) {
  // TODO: start from your exercise 24. In each step: wait, barrier, fetch ahead, multiply.
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int stages) {
  // TODO: a deep ring needs more than 48 KiB, as in exercise 10.
}
