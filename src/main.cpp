// Transposes a matrix on the GPU, through a tile of dynamic shared memory, and checks the result.
// Matrices are row-major: element (row, col) is at index row * cols + col.
#include <hip/hip_runtime.h>

#include <cstddef>
#include <vector>

#include "support/sample.hpp"  // Arguments, device facts, printing and timing.

constexpr int block_rows = 8;  // A block is `side` threads wide, and this many tall.

// How many of the `side` places from `start` lie before `end`. __device__ code runs on the GPU.
__device__ int length_inside(size_t start, int side, size_t end) {
  if (start + side <= end) return side;
  return start < end ? static_cast<int>(end - start) : 0;
}

// A kernel: every thread of every block runs it, and learns which it is from threadIdx and
// blockIdx. Each block transposes one square patch. Global memory is fast only along rows, so the
// patch is turned in a tile of shared memory, which the block's threads have to themselves.
__global__ void transpose_kernel(float* out, const float* in, size_t rows, size_t cols, int side,
                                 int pitch) {
  HIP_DYNAMIC_SHARED(float, tile)  // extern __shared__ float tile[]; the launch gives its size.

  const size_t top = size_t{blockIdx.x} * side;
  const size_t left = size_t{blockIdx.z * gridDim.y + blockIdx.y} * side;
  const int height = length_inside(top, side, rows);  // Patches at the edges are smaller.
  const int width = length_inside(left, side, cols);
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);

  if (x < width) {
#pragma unroll 8  // So that eight loads are in flight at once.
    for (int row = y; row < height; row += block_rows) {
      tile[row * pitch + x] = in[(top + row) * cols + left + x];
    }
  }
  __syncthreads();  // Wait for the whole block: each thread now reads what others wrote.
  if (x < height) {
#pragma unroll 8
    for (int col = y; col < width; col += block_rows) {
      out[(left + col) * rows + top + x] = tile[x * pitch + col];
    }
  }
}

std::vector<float> transpose_on_cpu(const std::vector<float>& in, size_t rows, size_t cols) {
  std::vector<float> out(in.size());
  for (size_t i = 0; i < in.size(); ++i) {
    const size_t row = i / cols;
    const size_t col = i % cols;
    out[col * rows + row] = in[i];
  }
  return out;
}

int run_sample(const Device& device, Shape shape, int side) {
  const size_t rows = shape.rows;
  const size_t cols = shape.cols;
  const size_t bytes = sizeof(float) * rows * cols;
  std::vector<float> matrix = numbered_matrix(shape);  // 0, 1, 2, ...
  const std::vector<float> expected = transpose_on_cpu(matrix, rows, cols);

  // The GPU, or device, has its own memory; d_ marks a pointer into it. HIP_CHECK throws if a call
  // fails. The output lies between two guard bands, so that a stray write shows.
  float* d_in = nullptr;
  float* d_guarded = nullptr;
  HIP_CHECK(hipMalloc(&d_in, bytes));
  HIP_CHECK(hipMalloc(&d_guarded, guard_bytes + bytes + guard_bytes));
  float* const d_out = d_guarded + guard_bytes / sizeof(float);
  fill_with_nans(d_guarded, guard_bytes + bytes + guard_bytes);
  HIP_CHECK(hipMemcpy(d_in, matrix.data(), bytes, hipMemcpyHostToDevice));

  // The tile's size: in bytes, and for one block. Its rows lie `pitch` floats apart. Shared memory
  // is 32 banks that work at once, and an odd pitch spreads a column over all of them.
  const int pitch = side % 2 == 0 ? side + 1 : side;
  const size_t shared_bytes = sizeof(float) * side * pitch;

  // One block per patch. x counts patches down, and y across; y stops at 65,535 and carries into z.
  const dim3 grid = grid_of((rows + side - 1) / side, (cols + side - 1) / side);
  const dim3 block(side, block_rows);
  print_launch(shape, grid, block, side, pitch, shared_bytes);
  allow_shared_bytes(device, transpose_kernel, shared_bytes);  // Above 48 KiB, one must ask.
  print_if_small("input", matrix, shape);

  const auto launch = [&] {
    hipLaunchKernelGGL(transpose_kernel, grid, block, shared_bytes, /*stream*/ nullptr, d_out, d_in,
                       rows, cols, side, pitch);
    HIP_CHECK(hipGetLastError());  // A launch returns no status of its own.
  };
  if (!shape.empty()) launch();  // An empty grid is an error.

  // The launch does not wait for the kernel. This copy does, and the result replaces the input.
  HIP_CHECK(hipMemcpy(matrix.data(), d_out, bytes, hipMemcpyDeviceToHost));
  print_if_small("output", matrix, shape.transposed());

  const Verdict verdict =
      compare_bits(matrix, expected, shape.transposed(), guards_intact(d_out, bytes));
  if (verdict.passed()) print_speed_on_gpu(device, launch, d_out, d_in, bytes);

  HIP_CHECK(hipFree(d_in));
  HIP_CHECK(hipFree(d_guarded));
  return verdict.report();  // Prints PASSED or FAILED, and gives the exit status.
}

int main(int argc, char** argv) {
  return run_with_shape_and_tile(argc, argv, run_sample);  // exe [ROWS COLS] [--tile N]
}
