#include "trial.hpp"

void launch(char* letters, double* weights, int rows, int cols);

namespace judge {

static void try_input(int rows, int cols) {
  announce("rows = %d, cols = %d", rows, cols);
  Array<char> letters("letters", rows, cols);
  Array<double> weights("weights", rows, cols);
  letters.randomise();
  weights.randomise();
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      letters.expected(row, col) = letters.at(row, cols - 1 - col);
      weights.expected(row, col) = weights.at(row, cols - 1 - col);
    }
  }
  const Budget budget =
      run([&] { launch(letters.device(), weights.device(), rows, cols); }, letters, weights);
  const size_t both_rows = (sizeof(char) + sizeof(double)) * cols;
  if (cols % 2 == 0) budget.through_shared(rows * both_rows);  // A middle element may stay put.
  budget.between_threads(2 * rows * (cols / 2));
  budget.dynamic_bytes(both_rows, both_rows + 7);
  budget.blocks(rows, rows);
  budget.threads_in_a_block(cols);
  if (cols == 1024) budget.threads_share_the_work();
}

void try_small_inputs() {
  try_input(1, 1);
  try_input(1, 2);
  try_input(2, 3);
  try_input(3, 8);
  try_input(20, 33);
  try_input(5, 100);
  try_input(2, 1021);
  try_input(2, 1024);
}

void try_large_input() {
  try_input(30000, 1024);
}

}  // namespace judge
