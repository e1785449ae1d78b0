// Reverse each row of a matrix, in place. Give each row a block, and each of its elements a thread.
// The row goes into a dynamic shared array, and comes back out in the other order.
//
//   before  1 2 3    after  3 2 1
//           4 5 6           6 5 4
//
// `cols` is from 1 to 1024, and only the launch knows it.
//
// Budget: dynamic shared memory for one row and no more; no static array. The row turns round in
// shared memory, so a thread reads a slot that another thread filled.
// Read first: lesson 3 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void reverse(float* data, int cols) {
  // TODO: declare the array, fill it, and read it back.
}

void launch(float* data, int rows, int cols) {
  // TODO: launch `reverse`, with the array's size.
}
