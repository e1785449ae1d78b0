// Add two arrays of `count` floats: out[i] = a[i] + b[i].
//
//   a    1  2  3
//   b   10 20 30
//   out 11 22 33
//
// The judge calls launch() with pointers that are already on the device, so you allocate and copy
// nothing. `count` is 1 or more, and can be more than one block holds. The judge also checks the
// launch for errors.
//
// Budget: the blocks share the work, and neighbouring threads take neighbouring elements.
// Read first: "A whole program" in docs/tutorial.md. Then run: make exercise
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

__global__ void add(float* out, const float* a, const float* b, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = a[i] + b[i];
}

void launch(float* out, const float* a, const float* b, int count) {
  const int threads = 256;
  const int blocks = (count + threads - 1) / threads;
  hipLaunchKernelGGL(add, blocks, threads, 0, nullptr, out, a, b, count);
}
