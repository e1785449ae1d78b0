// The step before exercise 26: a warp for each 16 x 16 results, fed straight from global memory.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

__global__ void multiply(float* c, const __half* a, const __half* b, int cols, int depth) {
  const int top = blockIdx.y * 16;
  const int left = (blockIdx.x * 4 + threadIdx.x / 32) * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> from_a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> from_b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0F);
  for (int k = 0; k < depth; k += 16) {
    wmma::load_matrix_sync(from_a, &a[top * depth + k], depth);
    wmma::load_matrix_sync(from_b, &b[left * depth + k], depth);
    wmma::mma_sync(sums, from_a, from_b, sums);
  }
  wmma::store_matrix_sync(&c[top * cols + left], sums, cols, wmma::mem_row_major);
}

void launch(float* c, const __half* a, const __half* b, int rows, int cols, int depth,
            int /*stages*/) {
  hipLaunchKernelGGL(multiply, dim3(cols / 64, rows / 16), 128, 0, nullptr, c, a, b, cols, depth);
}
