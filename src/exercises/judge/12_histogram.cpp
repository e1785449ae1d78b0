#include "trial.hpp"

void launch(int* counts, const int* values, int count, int bins);

namespace judge {

static void try_input(int count, int bins) {
  announce("count = %d, bins = %d", count, bins);
  Array<int> values("values", 1, count);
  Array<int> counts("counts", 1, bins);
  values.randomise(bins);
  counts.randomise(1);
  for (int i = 0; i < count; ++i) ++counts.expected(0, values.at(0, i));
  const Budget budget =
      run([&] { launch(counts.device(), values.device(), count, bins); }, values, counts);
  const size_t blocks = count / 4096 + 1;
  budget.global_atomics(blocks * bins);
  budget.bytes_loaded(values.bytes());
  budget.block_for_each_piece(count, 4096);
  budget.threads_in_a_block(256);
  budget.dynamic_bytes(sizeof(int) * bins, sizeof(int) * bins);
  if (count >= 4096) {
    budget.threads_share_the_work();
    budget.through_shared(sizeof(int) * std::min(bins, 256));
    budget.sectors(2 * (values.bytes() + blocks * counts.bytes()) / 32);
  }
}

void try_small_inputs() {
  try_input(1, 1);
  try_input(2, 1);
  try_input(5, 4);
  try_input(300, 7);
  try_input(1000, 257);
  try_input(4097, 2);
  try_input(8192, 256);
  try_input(9000, 3000);
}

void try_large_input() {
  try_input(1 << 26, 256);
}

}  // namespace judge
