// Remove the same conflicts with no gap at all: the tile is exactly side x side floats. Keep each
// element in its row, but choose where in the row it lies.
//
//   side = 3    patch  1 2 3    one possible tile  1 2 3
//                      4 5 6                       6 4 5
//                      7 8 9                       8 9 7
//
// `side` is from 1 to 32, and need not be a power of two. The banks are judged at 32.
//
// Budget: as before, with not one spare byte.
// Read first: lessons 5 and 6 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void transpose(float* out, const float* in, int rows, int cols, int side) {
  // TODO: your kernel from exercise 5, with another place in the tile for each element.
}

void launch(float* out, const float* in, int rows, int cols, int side) {
  // TODO: as in exercise 5.
}
