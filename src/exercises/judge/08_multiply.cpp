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
  const size_t blocks = pieces(rows, side) * pieces(cols, side);
  const size_t loaded = blocks * 2 * sizeof(float) * side * depth;
  budget.through_shared(a.bytes() + b.bytes());
  budget.blocks(blocks, side * side);
  budget.dynamic_bytes(0, 2 * sizeof(float) * side * (side + 1));
  budget.bytes_loaded(loaded);
  if (side == 32) {
    budget.sectors((loaded + c.bytes()) / 32);
    budget.no_conflicts();
  }
}

void try_small_inputs() {
  try_input(1, 1, 1, 1);
  try_input(2, 2, 2, 2);
  try_input(2, 2, 4, 2);
  try_input(2, 3, 2, 2);
  try_input(5, 4, 5, 3);
  try_input(17, 9, 20, 8);
  try_input(32, 32, 64, 32);
}

void try_large_input() {
  try_input(1024, 1024, 1024, 32);
}

}  // namespace judge

int main() {
  return judge::judge_all();
}
