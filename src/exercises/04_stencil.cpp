// Sum a window around each element: out[i] = in[i - radius] + ... + in[i + radius]. What lies
// outside the array counts as 0.
//
//   in   1 2 3  4 5    radius = 1
//   out  3 6 9 12 9
//
// Neighbouring windows overlap, so a block should fetch what it needs once, into shared memory. Use
// blocks of `threads`, with a thread for each output. `radius` is from 0 to 300.
//
// Budget: a block loads each value that it needs once, and has dynamic room for just those.
// Read first: lesson 3 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int threads = 256;

__global__ void sum_windows(float* out, const float* in, int count, int radius) {
  // TODO: fetch the block's values, and those on either side of them. Then sum.
}

void launch(float* out, const float* in, int count, int radius) {
  // TODO: the bytes depend on the radius.
}
