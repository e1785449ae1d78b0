#include "trial.hpp"

void launch(float* out, const float* in, const float* weights, int rows, int cols, int radius);

namespace judge {

constexpr int side = 16;

static void try_input(int rows, int cols, int radius) {
  announce("rows = %d, cols = %d, radius = %d", rows, cols, radius);
  const int width = 2 * radius + 1;
  Array<float> in("in", rows, cols);
  Array<float> weights("weights", width, width);
  Array<float> out("out", rows, cols);
  in.randomise(40);  // Small enough that every sum is exact.
  weights.randomise(40);
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      float sum = 0;
      for (int y = std::max(row - radius, 0); y <= std::min(row + radius, rows - 1); ++y) {
        for (int x = std::max(col - radius, 0); x <= std::min(col + radius, cols - 1); ++x) {
          sum += weights.at(y - row + radius, x - col + radius) * in.at(y, x);
        }
      }
      out.expected(row, col) = sum;
    }
  }
  const Budget budget =
      run([&] { launch(out.device(), in.device(), weights.device(), rows, cols, radius); }, in,
          weights, out);
  const size_t span = side + 2 * radius;
  budget.block_for_each_patch(rows, cols, side);
  budget.threads_in_a_block(side * side);
  budget.dynamic_bytes(0, sizeof(float) * span * (span + 31) + weights.bytes());
  if (radius == 0) return;
  budget.bytes_loaded(budget.costs().blocks * (sizeof(float) * span * span + weights.bytes()));
  if (rows > side && cols > side) budget.between_threads(rows * cols);
  if (rows > side && cols > side) budget.threads_share_the_work();
}

void try_small_inputs() {
  try_input(1, 1, 0);
  try_input(1, 1, 1);
  try_input(2, 3, 1);
  try_input(4, 3, 2);
  try_input(16, 16, 1);
  try_input(17, 17, 1);
  try_input(20, 35, 0);
  try_input(50, 35, 2);
  try_input(18, 17, 9);
  try_input(2, 37, 20);  // A halo wider than the patch.
  try_input(37, 2, 20);
}

void try_large_input() {
  try_input(4096, 4096, 4);
}

}  // namespace judge
