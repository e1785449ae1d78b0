#include "ring.hpp"

void launch(float* c, const __half* a, const __half* b, int rows, int cols, int depth, int stages);

namespace judge {

static void try_input(int rows, int cols, int depth, int stages) {
  try_ring(launch, rows, cols, depth, stages, 0).wide_shared_loads();
}

void try_small_inputs() {
  try_input(128, 128, 64, 2);
  try_input(128, 256, 64, 3);
  try_input(256, 128, 192, 2);
  try_input(128, 128, 320, 3);
}

void try_large_input() {
  try_input(4096, 4096, 4096, 3);
}

}  // namespace judge
