// Start from your answer to exercise 5. A warp that reads a column of its tile waits for one bank
// again and again. Remove those conflicts by leaving a gap after each row.
//
//   side = 2    tile  1 2 _ 4 5 _    (_ is never used)
//
// `side` is from 1 to 32. The banks are judged at 32 and at 31.
//
// Budget: as before, with at most one spare column; one pass for each shared access.
// Read first: lessons 5 and 6 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void transpose(float* out, const float* in, int rows, int cols, int side, int pitch) {
  // TODO: your kernel from exercise 5, with the rows of its tile `pitch` floats apart.
}

void launch(float* out, const float* in, int rows, int cols, int side) {
  // TODO: choose the pitch, and count it in the bytes.
}
