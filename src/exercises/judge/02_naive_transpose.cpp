#include "trial.hpp"

void launch(float* out, const float* in, int rows, int cols);

namespace judge {

static void try_input(int rows, int cols) {
  announce("rows = %d, cols = %d", rows, cols);
  Array<float> in("in", rows, cols);
  Array<float> out("out", cols, rows);
  in.randomise();
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) out.expected(col, row) = in.at(row, col);
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), rows, cols); }, in, out);
  budget.thread_for_each(rows * cols);
  // A fixed grid would be too small for some other input.
  if (rows * cols == 1) budget.blocks(1, 4);
  // On one side, more than half of each sector is used.
  if (rows >= 64 && cols >= 64) budget.sectors_on_one_side(rows * cols / 4 - 1);
}

void try_small_inputs() {
  try_input(1, 1);
  try_input(2, 2);
  try_input(2, 3);
  try_input(5, 4);
  try_input(1, 1100);
  try_input(1100, 1);
  try_input(33, 70);
  try_input(96, 64);
}

void try_large_input() {
  try_input(8192, 8192);
}

}  // namespace judge
