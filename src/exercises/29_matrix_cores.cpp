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

__global__ void __launch_bounds__(threads)
    multiply(float* c, const __half* a, const __half* b, int cols, int depth) {
  // TODO: fill the tiles with plain loads. A wavefront keeps 4 x 4 Floats of sums.
}

void launch(float* c, const __half* a, const __half* b, int rows, int cols, int depth) {
  // TODO: a block for each patch.
}
