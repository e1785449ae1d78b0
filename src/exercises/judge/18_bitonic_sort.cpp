#include "trial.hpp"

void launch(int* out, const int* in, int rows, int cols);

namespace judge {

static void try_input(int rows, int cols, int choices = 1000000) {
  announce("rows = %d, cols = %d", rows, cols);
  Array<int> in("in", rows, cols);
  Array<int> out("out", rows, cols);
  in.randomise(choices, -choices / 2);
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) out.expected(row, col) = in.at(row, col);
    std::qsort(&out.expected(row, 0), cols, sizeof(int), [](const void* a, const void* b) {
      return *static_cast<const int*>(a) - *static_cast<const int*>(b);
    });
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), rows, cols); }, in, out);
  budget.no_atomics();
  budget.blocks(rows, rows);
  budget.dynamic_bytes(0, 2 * sizeof(int) * cols);
  budget.bytes_loaded(in.bytes());
  budget.bytes_stored(out.bytes());
  if (cols == 1024) {
    budget.threads_share_the_work();
    budget.through_shared(in.bytes());
    budget.between_threads(rows * cols / 2);
    budget.barriers_in_a_block(32, "a step whose pairs lie within one warp needs none");
    budget.passes(16000 * rows, "compare each element with one partner in each of 55 steps");
    budget.no_conflicts();
    budget.sectors(2 * in.bytes() / 32);
  }
}

void try_small_inputs() {
  try_input(1, 1, 100);
  try_input(4, 2, 100);
  try_input(4, 4, 100);
  try_input(3, 8, 6);
  try_input(3, 32);
  try_input(3, 64);
  try_input(2, 128, 20);
  try_input(2, 1024);
}

void try_large_input() {
  try_input(16384, 1024);
}

}  // namespace judge
