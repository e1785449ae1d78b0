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

__global__ void __launch_bounds__(threads)
    multiply(float* c, const __half* a, const __half* b, int cols, int depth, int stages) {
  // TODO: start from your exercise 26. The copies and ldmatrix must agree on the swizzle.
}

void launch(float* c, const __half* a, const __half* b, int rows, int cols, int depth, int stages) {
  // TODO: as in exercise 26.
}
