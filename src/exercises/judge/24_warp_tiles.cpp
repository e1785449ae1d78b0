// Also judged as: gfx942
#include "products.hpp"

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth);

namespace judge {

static void try_input(int rows, int cols, int depth) {
  announce("rows = %d, cols = %d, depth = %d", rows, cols, depth);
  const Product<float> product{rows, cols, depth};
  const Budget budget = product.try_with(
      [&](float* c, const float* a, const float* b) { launch(c, a, b, rows, cols, depth); });
  budget.dynamic_bytes(product.bytes_of_tiles(0), product.bytes_of_tiles(4));
  budget.wide_shared_loads();
  budget.wide_global_loads();
  budget.wide_global_stores();
}

void try_small_inputs() {
  try_input(128, 128, 16);
  try_input(128, 256, 16);
  try_input(256, 128, 32);
}

void try_large_input() {
  try_input(4096, 4096, 4096);
}

}  // namespace judge
