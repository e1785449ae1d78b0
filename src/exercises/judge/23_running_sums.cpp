#include "trial.hpp"

void launch(float* out, const float* in, int rows, int cols);

namespace judge {

constexpr int threads = 128;

static void try_input(int rows, int cols) {
  announce("rows = %d, cols = %d", rows, cols);
  Array<float> in("in", rows, cols);
  Array<float> out("out", rows, cols);
  in.randomise();
  for (int row = 0; row < rows; ++row) {
    float sum = 0;
    for (int col = 0; col < cols; ++col) out.expected(row, col) = sum += in.at(row, col);
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), rows, cols); }, in, out);
  budget.block_for_each_piece(rows, threads);
  budget.dynamic_bytes(0, sizeof(float) * threads * (cols + 1));
  if (rows % threads != 0) return;
  budget.sectors(2 * in.bytes() / 32);
  budget.no_conflicts();
  budget.threads_share_the_work();
  budget.through_shared(in.bytes());
  budget.between_threads(rows * cols / 8);
}

void try_small_inputs() {
  try_input(1, 1);
  try_input(2, 3);
  try_input(129, 2);
  try_input(200, 63);
  try_input(256, 32);
  try_input(128, 64);
  try_input(128, 31);
}

void try_large_input() {
  try_input(1 << 21, 32);
}

}  // namespace judge
