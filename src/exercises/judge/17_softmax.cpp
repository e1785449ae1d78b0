#include "trial.hpp"

void launch(float* out, const float* in, int rows, int cols);

namespace judge {

constexpr int threads = 256;

// The values are `lowest`, plus up to `choices` quarters.
static void try_input(int rows, int cols, float lowest = -5, int choices = 40) {
  announce("rows = %d, cols = %d, values from %g to %g", rows, cols, lowest,
           lowest + choices / 4.0);
  Array<float> in("in", rows, cols);
  Array<float> out("out", rows, cols);
  in.randomise(choices, lowest);
  out.allow_rounding();
  for (int row = 0; row < rows; ++row) {
    double largest = in.at(row, 0);
    double total = 0;
    for (int col = 0; col < cols; ++col) largest = std::fmax(largest, in.at(row, col));
    for (int col = 0; col < cols; ++col) total += std::exp(in.at(row, col) - largest);
    for (int col = 0; col < cols; ++col) {
      out.expected(row, col) = static_cast<float>(std::exp(in.at(row, col) - largest) / total);
    }
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), rows, cols); }, in, out);
  budget.no_atomics();
  budget.blocks(rows, rows);
  budget.threads_in_a_block(threads);
  budget.bytes_loaded(in.bytes());
  budget.bytes_stored(out.bytes());
  budget.dynamic_bytes(0, sizeof(float) * (cols + threads));
  if (cols > threads) budget.between_threads(rows);
  if (cols == 12000) budget.through_shared(in.bytes());
  if (cols == 1000) {
    budget.sectors(2 * in.bytes() / 32);
    budget.passes(500 * rows, "combine the threads' values in a tree, as in exercise 11");
    budget.threads_share_the_work();
  }
}

void try_small_inputs() {
  try_input(1, 1);
  try_input(1, 2);
  try_input(2, 3);
  try_input(2, 3, 1000);
  try_input(2, 3, -1000);
  try_input(3, 256);
  try_input(3, 257);
  try_input(4, 1000);
  try_input(8, 300, -50000, 400000);  // Only the true maximum keeps these in range.
  try_input(1, 12000);
}

void try_large_input() {
  try_input(8192, 8192);
}

}  // namespace judge
