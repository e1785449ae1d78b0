// The padded transpose of exercise 6 again, with a `side` from 1 to 120. Two limits now get in the
// way: a block's threads, and the shared memory that a launch gets without asking.
//
//   side = 120    tile  120 rows x 121 floats x 4 bytes = 58,080 bytes
//
// Budget: a block for each patch; no more sectors than a copy takes; a dynamic tile that holds the
// whole patch, with at most one spare column and few bank conflicts.
// Read first: lesson 9 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void transpose(float* out, const float* in, int rows, int cols, int side, int pitch) {
  // TODO: the patch has more elements than the block has threads.
}

void launch(float* out, const float* in, int rows, int cols, int side) {
  // TODO: ask for the bytes, then launch.
}
