// Give every thread the sum of its warp's values: out[i] is the sum over the warp that holds
// element i. Use blocks of `threads`, with a thread for each element. The last warp can be short of
// values.
//
//   in    1  2  3  4    5  6    if a warp had 4 lanes
//   out  10 10 10 10   11 11
//
// The judge runs this twice: as an NVIDIA GPU with 32 lanes, and as an AMD GPU with 64.
//
// Budget: each value is loaded once, coalesced; no shared memory; no atomics.
// Read first: lessons 11 and 12 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int threads = 256;

__global__ void sum_warps(int* out, const int* in, int count) {
  // TODO: pass the values from lane to lane.
}

void launch(int* out, const int* in, int count) {
  // TODO: this launch needs no bytes.
}
