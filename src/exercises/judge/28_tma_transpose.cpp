#include "trial.hpp"

void launch(float* out, const float* in, int rows, int cols);

namespace judge {

constexpr size_t side = 64;

static void try_input(int rows, int cols) {
  announce("rows = %d, cols = %d", rows, cols);
  Array<float> in("in", rows, cols);
  Array<float> out("out", cols, rows);
  in.randomise();
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) out.expected(col, row) = in.at(row, col);
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), rows, cols); }, in, out);
  budget.block_for_each_patch(rows, cols, side);
  budget.threads_in_a_block(256);
  budget.dynamic_bytes(0, 2 * sizeof(float) * side * side + 1024);
  budget.barriers_in_a_block(2, "the mbarrier already waits for the load");
  budget.copied_asynchronously(in.bytes() + out.bytes());
  if (rows % side != 0 || cols % side != 0) return;
  budget.through_shared(in.bytes());
  budget.no_conflicts();
}

void try_small_inputs() {
  try_input(4, 4);
  try_input(4, 8);
  try_input(12, 40);
  try_input(64, 64);
  try_input(132, 68);
  try_input(128, 192);
}

void try_large_input() {
  try_input(8192, 8192);
}

}  // namespace judge
