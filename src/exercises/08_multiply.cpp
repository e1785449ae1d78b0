// Multiply every row of `a` with every row of `b`: c[row][col] is the sum, over k, of
// a[row][k] * b[col][k]. So `a` is rows x depth, `b` is cols x depth, and `c` is rows x cols.
//
//   a  1 2    b  1 0    c  1 3 2
//      3 4       1 1       3 7 4
//                0 1
//
// Give each side x side patch of `c` a block, with a thread for each element. Step along the depth
// with a tile of `a` and a tile of `b`. `side` is from 1 to 32; the banks are judged at 32.
//
// Budget: a block loads each value that it needs once, coalesced; two dynamic tiles, each with at
// most one spare column; one pass for each shared access.
// Read first: lesson 7 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void multiply(float* c, const float* a, const float* b, int rows, int cols, int depth,
                         int side) {
  // TODO: cut two tiles from the one allocation, and refill them at each step.
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int side) {
  // TODO: the bytes hold both tiles.
}
