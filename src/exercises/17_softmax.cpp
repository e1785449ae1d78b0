// Turn each row of a matrix into shares that add up to 1: out[col] is exp(in[col]), divided by the
// sum of those over the row. Give each row a block of `threads`.
//
//   in     0    0    0    0    out  0.25 0.25 0.25 0.25
//       1000 1001 1000 -500         0.21 0.58 0.21 0
//
// `cols` is from 1 to 12,000. A value can be too large, or too negative, for expf. A result must be
// right to one part in 1000.
//
// Budget: each value is loaded once and each result stored once, coalesced; dynamic shared memory
// for the row, and for one float for each thread; no static array; no atomics; for 1000 columns, at
// most 500 bank passes a row.
// Read first: "Softmax" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include <cmath>

#include "support/hip_check.hpp"

constexpr int threads = 256;

__global__ void softmax(float* out, const float* in, int cols) {
  // TODO: hold the row, find its maximum, sum the exponentials, and divide.
}

void launch(float* out, const float* in, int rows, int cols) {
  // TODO: the bytes hold the row and the scratch space.
}
