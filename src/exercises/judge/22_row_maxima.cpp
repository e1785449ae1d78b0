// Also judged as: gfx942
#include "trial.hpp"

void launch(int* out, const int* in, int rows, int cols, int threads);

namespace judge {

static void try_input(int rows, int cols, int threads) {
  const int lanes = lanes_in_a_warp();
  announce("rows = %d, cols = %d, threads = %d, with %d lanes in a warp", rows, cols, threads,
           lanes);
  Array<int> in("in", rows, cols);
  Array<int> out("out", 1, rows);
  in.randomise(100000, cols < 10 ? -100000 : -50000);
  for (int row = 0; row < rows; ++row) {
    int& largest = out.expected(0, row) = in.at(row, 0);
    for (int col = 1; col < cols; ++col) largest = std::max(largest, in.at(row, col));
  }
  const Budget budget =
      run([&] { launch(out.device(), in.device(), rows, cols, threads); }, in, out);
  budget.no_atomics();
  budget.blocks(rows, rows);
  budget.threads_in_a_block(threads);
  budget.dynamic_bytes(0, sizeof(int) * threads / 32);
  budget.bytes_loaded(in.bytes());
  if (cols == 1024) {
    budget.threads_share_the_work();
    budget.between_threads(rows);
    budget.sectors(in.bytes() / (lanes == 32 ? 32 : 128) + rows);  // AMD moves lines of 128 bytes.
  }
}

void try_small_inputs() {
  try_input(1, 1, 64);
  try_input(2, 5, 64);
  // With this many rows, some row is sure to have its maximum in the upper lanes.
  try_input(40, 64, 64);
  try_input(20, 300, 192);
  try_input(4, 1024, 256);
  try_input(2, 1100, 1024);
}

void try_large_input() {
  try_input(65536, 1024, 256);
}

}  // namespace judge
