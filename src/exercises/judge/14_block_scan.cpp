#include "trial.hpp"

void launch(int* out, const int* in, int count, int threads);

namespace judge {

static void try_input(int count, int threads) {
  announce("count = %d, threads = %d", count, threads);
  Array<int> in("in", 1, count);
  Array<int> out("out", 1, count);
  in.randomise(count < 100 ? 100 : 1000000);
  for (int i = 0, sum = 0; i < count; ++i) {
    sum = (i % threads == 0 ? 0 : sum) + in.at(0, i);
    out.expected(0, i) = sum;
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), count, threads); }, in, out);
  budget.no_atomics();
  if (threads > 64) budget.between_threads(count / threads);  // One warp could do with shuffles.
  budget.block_for_each_piece(count, threads);
  budget.threads_in_a_block(threads);
  budget.dynamic_bytes(0, 2 * sizeof(int) * threads);
  budget.bytes_loaded(in.bytes());
  if (threads == 1024) {
    budget.barriers_in_a_block(12, "with two buffers, a round needs only one");
    budget.passes(1500 * pieces(count, threads),
                  "let all threads add at once, reaching twice as far in each round");
    budget.sectors(2 * in.bytes() / 32);
    budget.threads_share_the_work();
  }
}

void try_small_inputs() {
  try_input(1, 1);
  try_input(2, 2);
  try_input(3, 2);
  try_input(3, 3);
  try_input(5, 5);
  try_input(20, 6);
  try_input(100, 33);
  try_input(300, 64);
  try_input(700, 255);
  try_input(1500, 1000);
  try_input(2048, 1024);
}

void try_large_input() {
  try_input(1 << 26, 1024);
}

}  // namespace judge
