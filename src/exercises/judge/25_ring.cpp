#include "ring.hpp"

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int stages);

namespace judge {

static void try_input(int rows, int cols, int depth, int stages) {
  const Budget budget = try_ring(launch, rows, cols, depth, stages, 4);
  budget.wide_shared_loads();
  budget.wide_global_stores();
}

void try_small_inputs() {
  try_input(128, 128, 16, 2);
  try_input(128, 256, 16, 5);
  try_input(256, 128, 48, 2);
  try_input(128, 128, 80, 3);
}

void try_large_input() {
  try_input(4096, 4096, 4096, 3);
}

}  // namespace judge
