// Multiply two matrices: c[row][col] is the sum, over k, of a[row][k] * b[k][col]. So `a` is
// rows x depth, `b` is depth x cols (unlike in exercise 8), and `c` is rows x cols.
//
//   a  1 2    b  1 1 0    c  1 3 2
//      3 4       0 1 1       3 7 4
//
// Give each side x side patch of `c` a block, and each thread share x share of its elements. Step
// along the depth with a side x step tile of `a` and a step x side tile of `b`. `side` is a
// multiple of `share`, from 4 to 64.
//
// Budget: a block loads each value that it needs once, coalesced; two dynamic tiles, each with at
// most one spare row or column; at most one float is loaded from shared memory for every two
// products.
// Read first: "Several results for each thread" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int share = 4;  // A thread works out share x share results.
constexpr int step = 16;  // Of the depth, for each filling of the tiles.

__global__ void multiply(float* c, const float* a, const float* b, int rows, int cols, int depth,
                         int side) {
  // TODO: for each k, take a few values from the tiles into registers, and use each several times.
}

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int side) {
  // TODO: a block has fewer threads than its patch has elements.
}
