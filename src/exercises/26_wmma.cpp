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

__global__ void __launch_bounds__(threads)
    multiply(float* c, const __half* a, const __half* b, int cols, int depth, int stages) {
  // TODO: your ring from exercise 25. A warp keeps 4 x 4 fragments of sums.
}

void launch(float* c, const __half* a, const __half* b, int rows, int cols, int depth, int stages) {
  // TODO: the ring needs more than 48 KiB.
}
