// Also judged as: gfx942
#include "trial.hpp"

void launch(float* out, const float* a, const float* b, int rows, int cols, int threads);

namespace judge {

static void try_input(int rows, int cols, int threads) {
  announce("rows = %d, cols = %d, threads = %d, with %d lanes in a warp", rows, cols, threads,
           lanes_in_a_warp());
  Array<float> a("a", rows, cols);
  Array<float> b("b", rows, cols);
  Array<float> out("out", 1, rows);
  a.randomise(40);  // Small enough that every sum is exact.
  b.randomise(40);
  for (int row = 0; row < rows; ++row) {
    float& sum = out.expected(0, row);
    for (int col = 0; col < cols; ++col) sum += a.at(row, col) * b.at(row, col);
  }
  const Budget budget =
      run([&] { launch(out.device(), a.device(), b.device(), rows, cols, threads); }, a, b, out);
  budget.no_atomics();
  budget.blocks(rows, rows);
  budget.threads_in_a_block(threads);
  budget.dynamic_bytes(0, sizeof(float) * threads);
  budget.bytes_loaded(a.bytes() + b.bytes());
  if (threads == 1024) {
    budget.between_threads(rows);
    budget.sectors((a.bytes() + b.bytes()) / 32 + rows);
    budget.passes(250 * rows, "keep adding in a tree");
    budget.threads_share_the_work();
  }
}

void try_small_inputs() {
  try_input(1, 1, 64);
  try_input(2, 5, 64);
  try_input(3, 64, 64);
  try_input(2, 200, 128);
  try_input(8, 1000, 256);
  try_input(2, 2048, 1024);
}

void try_large_input() {
  try_input(32768, 1024, 256);
}

}  // namespace judge
