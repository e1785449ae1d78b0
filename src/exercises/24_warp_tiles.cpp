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

__global__ void __launch_bounds__(threads, 2)
    multiply(float* c, const float* a, const float* b, int cols, int depth) {
  // TODO: hold a's tile transposed, so that a thread's values for one k are neighbours.
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth) {
  // TODO: a block for each patch.
}
