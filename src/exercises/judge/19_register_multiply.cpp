#include "trial.hpp"

void launch(float* c, const float* a, const float* b, int rows, int cols, int depth, int side);

namespace judge {

constexpr int share = 4;
constexpr int step = 16;

static void try_input(int rows, int cols, int depth, int side) {
  announce("rows = %d, cols = %d, depth = %d, side = %d", rows, cols, depth, side);
  Array<float> a("a", rows, depth);
  Array<float> b("b", depth, cols);
  Array<float> c("c", rows, cols);
  a.randomise(40);  // Small enough that every sum is exact.
  b.randomise(40);
  for (int row = 0; row < rows; ++row) {
    float* const sums = &c.expected(row, 0);
    for (int k = 0; k < depth; ++k) {
      const float factor = a.at(row, k);
      for (int col = 0; col < cols; ++col) sums[col] += factor * b.at(k, col);
    }
  }
  const Budget budget =
      run([&] { launch(c.device(), a.device(), b.device(), rows, cols, depth, side); }, a, b, c);
  const size_t loaded = (cols / side + 1) * a.bytes() + (rows / side + 1) * b.bytes();
  budget.threads_in_a_block(side / share * side / share);
  budget.block_for_each_patch(rows, cols, side);
  budget.through_shared(a.bytes() + b.bytes());
  budget.dynamic_bytes(0, 2 * sizeof(float) * (side * step + std::max(side, step)));
  budget.bytes_loaded(loaded);
  if (rows == 56) {  // One block, so a spare block in the grid costs nothing here.
    const size_t products = size_t{1} * side * side * depth;
    budget.shared_bytes_loaded(sizeof(float) * products / 2,
                               "copy a thread's values for one k into local arrays, and multiply "
                               "those");
    budget.between_threads(rows * cols);
    budget.threads_share_the_work();
    budget.sectors((loaded + share * c.bytes()) / 32);  // A thread may own adjacent results.
  }
}

void try_small_inputs() {
  try_input(1, 1, 1, 4);
  try_input(2, 3, 2, 4);
  try_input(4, 4, 17, 4);
  try_input(5, 9, 3, 4);
  try_input(17, 9, 33, 8);
  try_input(21, 25, 20, 20);
  try_input(65, 3, 5, 64);
  try_input(3, 70, 5, 64);
  try_input(56, 56, 48, 64);
}

void try_large_input() {
  try_input(2048, 2048, 2048, 64);
}

}  // namespace judge
