#include "trial.hpp"

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int side);

namespace judge {

static void try_input(int rows, int cols, int depth, int side) {
  announce("rows = %d, cols = %d, depth = %d, side = %d", rows, cols, depth, side);
  Array<float> a("a", rows, depth);
  Array<float> b("b", cols, depth);
  Array<float> c("c", rows, cols);
  a.randomise(40);  // Small enough that every sum is exact.
  b.randomise(40);
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      float sum = 0;
      for (int k = 0; k < depth; ++k) sum += a.at(row, k) * b.at(col, k);
      c.expected(row, col) = sum;
    }
  }
  const Budget budget =
      run([&] { launch(c.device(), a.device(), b.device(), rows, cols, depth, side); }, a, b, c);
  const size_t loaded = (cols / side + 1) * a.bytes() + (rows / side + 1) * b.bytes();
  budget.through_shared(a.bytes() + b.bytes());
  budget.block_for_each_patch(rows, cols, side);
  budget.threads_in_a_block(side * side);
  budget.dynamic_bytes(0, 2 * sizeof(float) * side * (side + 1));
  budget.bytes_loaded(loaded);
  if (side == 32 && depth % 32 == 0) {
    budget.sectors((loaded + 2 * c.bytes()) / 32);  // Rows of c straddle sectors.
    budget.no_conflicts();
    budget.between_threads(rows * cols);
    budget.threads_share_the_work();
  }
}

void try_small_inputs() {
  try_input(1, 1, 1, 1);
  try_input(2, 2, 2, 2);
  try_input(2, 2, 4, 2);
  try_input(2, 3, 2, 2);
  try_input(5, 4, 5, 3);
  try_input(17, 9, 20, 8);
  try_input(33, 3, 5, 32);
  try_input(31, 31, 64, 32);
}

void try_large_input() {
  try_input(1024, 1024, 1024, 32);
}

}  // namespace judge
