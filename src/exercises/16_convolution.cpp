// Replace each element of a matrix with a weighted sum of the square around it. `weights` is a
// square of width = 2 * radius + 1, and what lies outside the matrix counts as 0:
//
//   out[row][col] = the sum, over y and x below width, of
//                   weights[y][x] * in[row + y - radius][col + x - radius]
//
//   in  1 2 3    weights  0 0 0    out  21 32 3    radius = 1
//       4 5 6             0 1 10        54 65 6
//                         0 0 0
//
// Give each side x side patch a block, with a thread for each output. `radius` is from 0 to 20.
//
// Budget: a block loads each value and each weight that it needs once, and has dynamic room for
// just those, with at most 31 spare columns.
// Read first: "Convolution" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

constexpr int side = 16;

__global__ void convolve(float* out, const float* in, const float* weights, int rows, int cols,
                         int radius) {
  // TODO: fetch the patch with its halo, and the weights. Then sum.
}

void launch(float* out, const float* in, const float* weights, int rows, int cols, int radius) {
  // TODO: the bytes depend on the radius.
}
