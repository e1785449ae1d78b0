// Reverse each row of two matrices in place, as in exercise 3. One holds chars and the other
// doubles, and a block keeps its row of both in shared memory at the same time.
//
//   before  letters  a b c    weights  0.1 0.2 0.3
//   after   letters  c b a    weights  0.3 0.2 0.1
//
// `cols` is from 1 to 1024.
//
// Budget: dynamic shared memory for the two rows, and at most 7 bytes more.
// Read first: lesson 8 in docs/tutorial.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void reverse(char* letters, double* weights, int cols) {
  // TODO: cut an array of each type from the one allocation.
}

void launch(char* letters, double* weights, int rows, int cols) {
  // TODO: the bytes hold both arrays.
}
