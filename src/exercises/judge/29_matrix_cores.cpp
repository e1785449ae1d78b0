// Judged only as: gfx942
#include "products.hpp"

void launch(float* c, const __half* a, const __half* b, int rows, int cols, int depth);

namespace judge {

static void try_input(int rows, int cols, int depth) {
  announce("rows = %d, cols = %d, depth = %d", rows, cols, depth);
  const Product<__half> product{rows, cols, depth};
  const Budget budget = product.try_with(
      [&](float* c, const __half* a, const __half* b) { launch(c, a, b, rows, cols, depth); });
  budget.dynamic_bytes(product.bytes_of_tiles(0), product.bytes_of_tiles(8));
}

void try_small_inputs() {
  try_input(128, 128, 64);
  try_input(128, 256, 64);
  try_input(256, 128, 128);
}

void try_large_input() {
  try_input(4096, 4096, 4096);
}

}  // namespace judge
