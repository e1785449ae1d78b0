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

__global__ void transpose(const __grid_constant__ CUtensorMap out,
                          const __grid_constant__ CUtensorMap in) {
  extern __shared__ __align__(1024) unsigned char memory[];
  // TODO: one thread loads the patch, all turn it into a second one, and one thread stores that.
}

void launch(float* out, const float* in, int rows, int cols) {
  // TODO: describe both matrices with tma::describe, and pass the maps by value.
}
