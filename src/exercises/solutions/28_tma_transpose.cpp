// Transpose a rows x cols matrix once more, and let TMA do all the loading and storing. Give each
// side x side patch a block of `threads`. `rows` and `cols` are multiples of 4, but a patch can
// cross the edge. This exercise is for NVIDIA's sm_90 or later, and is judged as an H100 on any
// machine.
//
// Budget: no thread loads or stores global memory itself; dynamic shared memory for two patches
// and an mbarrier; no bank conflict; at most two barriers.
// Read first: "The transpose, by TMA" in docs/tensor_cores.md.
#include <hip/hip_runtime.h>

#include "exercises/tma.hpp"
#include "support/hip_check.hpp"

constexpr int side = 64;
constexpr int box_cols = 32;  // 128 bytes, the widest row that TMA swizzles. A box has `side` rows.
constexpr int threads = 256;

using Patch = float[side / box_cols][side][box_cols];

struct Held {
  Patch in, out;
  tma::Barrier arrived;
};

__device__ float& at(Patch& patch, int row, int col) {
  return patch[col / box_cols][row][(col % box_cols) ^ (row % 8 * 4)];
}

__global__ void transpose(const __grid_constant__ CUtensorMap out,
                          const __grid_constant__ CUtensorMap in) {
  extern __shared__ __align__(1024) unsigned char memory[];
  Held& held = *reinterpret_cast<Held*>(memory);
  const int top = blockIdx.x * side;
  const int left = blockIdx.y * side;
  const int t = threadIdx.x;

  if (t == 0) {
    tma::init(held.arrived, 1);
    tma::fence();
    tma::arrive_and_expect(held.arrived, sizeof(Patch));
    for (int box = 0; box < side / box_cols; ++box) {
      tma::load(held.in[box], in, top, left + box * box_cols, held.arrived);
    }
  }
  __syncthreads();  // No thread may wait at the mbarrier before it is set up.
  tma::wait(held.arrived, 0);

  // Eight lanes read 16 bytes each from eight rows, which the swizzle has put in different banks.
  const int row = t % side;
#pragma unroll
  for (int first = 0; first < side; first += 4 * threads / side) {
    const int col = first + t / side * 4;
    const float4 four = reinterpret_cast<const float4&>(at(held.in, row, col));
    at(held.out, col, row) = four.x;
    at(held.out, col + 1, row) = four.y;
    at(held.out, col + 2, row) = four.z;
    at(held.out, col + 3, row) = four.w;
  }
  tma::fence();
  __syncthreads();

  if (t == 0) {
    for (int box = 0; box < side / box_cols; ++box) {
      tma::store(out, left, top + box * box_cols, held.out[box]);
    }
    tma::wait_for_stores();  // Shared memory ends with the block.
  }
}

void launch(float* out, const float* in, int rows, int cols) {
  const dim3 grid((rows + side - 1) / side, (cols + side - 1) / side);
  hipLaunchKernelGGL(transpose, grid, threads, sizeof(Held), nullptr,
                     tma::describe(out, cols, rows, side, box_cols),
                     tma::describe(in, rows, cols, side, box_cols));
}
