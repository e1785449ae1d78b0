#include "trial.hpp"

void launch(int* out, const int* in, int count, int threads);

namespace judge {

static void try_input(int count, int threads) {
  announce("count = %d, threads = %d", count, threads);
  const auto blocks = static_cast<int>(pieces(count, threads));
  Array<int> in("in", 1, count);
  Array<int> out("out", 1, blocks);
  in.randomise(count < 100 ? 100 : 1000000);
  for (int i = 0; i < count; ++i) out.expected(0, i / threads) += in.at(0, i);
  const Budget budget = run([&] { launch(out.device(), in.device(), count, threads); }, in, out);
  budget.no_atomics();
  if (threads > 64) {  // One warp could do with shuffles.
    budget.through_shared(out.bytes());
    budget.between_threads(blocks);
  }
  budget.block_for_each_piece(count, threads);
  budget.threads_in_a_block(threads);
  budget.dynamic_bytes(0, sizeof(int) * threads);
  budget.bytes_loaded(in.bytes());
  if (threads >= 1000) {
    budget.sectors(2 * in.bytes() / 32);
    budget.passes(250 * blocks,
                  "add in a tree, and pair slot t with t + half: other pairs meet in banks, or "
                  "leave warps half idle");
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
  try_input(50, 7);
  try_input(100, 33);
  try_input(300, 64);
  try_input(700, 255);
  try_input(2500, 1000);
  try_input(2048, 1024);
}

void try_large_input() {
  try_input(1 << 26, 256);
}

}  // namespace judge
