#include "trial.hpp"

void launch(float* data, int rows, int cols);

namespace judge {

static void try_input(int rows, int cols) {
  announce("rows = %d, cols = %d", rows, cols);
  Array<float> data("data", rows, cols);
  data.randomise();
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) data.expected(row, col) = data.at(row, cols - 1 - col);
  }
  const Budget budget = run([&] { launch(data.device(), rows, cols); }, data);
  if (cols % 2 == 0) budget.through_shared(data.bytes());  // A middle element may stay put.
  budget.between_threads(rows * (cols / 2));
  budget.dynamic_bytes(0, sizeof(float) * cols);
  budget.blocks(rows, rows);
  budget.threads_in_a_block(cols);
  budget.bytes_loaded(data.bytes());
  if (cols == 1024) budget.threads_share_the_work();
}

void try_small_inputs() {
  try_input(1, 1);
  try_input(1, 2);
  try_input(2, 3);
  try_input(3, 4);
  try_input(40, 33);
  try_input(5, 100);
  try_input(2, 1023);
  try_input(3, 1024);
}

void try_large_input() {
  try_input(60000, 1024);
}

}  // namespace judge
