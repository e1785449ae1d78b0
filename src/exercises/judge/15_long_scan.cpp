#include "trial.hpp"

void launch(int* out, const int* in, int* totals, int count, int threads);

namespace judge {

static void try_input(int count, int threads) {
  announce("count = %d, threads = %d", count, threads);
  const size_t blocks = pieces(count, threads);
  Array<int> in("in", 1, count);
  Array<int> out("out", 1, count);
  const Array<int> totals("totals", 1, static_cast<int>(blocks));
  in.randomise(count < 100000 ? 100 : 16);  // The sum must fit in an int.
  for (int i = 0, sum = 0; i < count; ++i) out.expected(0, i) = sum += in.at(0, i);
  const Budget budget = run_launches(
      3, [&] { launch(out.device(), in.device(), totals.device(), count, threads); }, in, out,
      totals);
  budget.no_atomics();
  budget.threads_in_a_block(threads);
  budget.dynamic_bytes(0, 2 * sizeof(int) * (threads + 1));
  if (threads > 64) budget.between_threads(count / threads);  // One warp could do with shuffles.
  if (blocks > 100) {
    Budget::require(budget.costs().blocks >= blocks,
                    "too few blocks share the work: give each piece its own");
    Budget::require(budget.costs().launches > 1,
                    "a block cannot count on another one having run: use a launch for each phase");
    // A piece of 32 ints is 4 sectors: in and out twice, its total in and out, and one to spare.
    budget.sectors(19 * blocks,
                   "load each value at most twice, coalesced, and let a whole block scan the "
                   "totals, once");
    budget.threads_share_the_work();
  }
}

void try_small_inputs() {
  try_input(1, 1);
  try_input(2, 2);
  try_input(2, 1);
  try_input(3, 2);
  try_input(5, 2);
  try_input(7, 2);
  try_input(9, 3);
  try_input(25, 3);
  try_input(50, 7);
  try_input(1000, 33);
  try_input(2500, 255);
  try_input(2049, 1024);
  try_input(8000, 32);
}

void try_large_input() {
  try_input(1 << 26, 256);
}

}  // namespace judge
