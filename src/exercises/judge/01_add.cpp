#include "trial.hpp"

void launch(float* out, const float* a, const float* b, int count);

namespace judge {

static Budget try_input(int count) {
  announce("count = %d", count);
  Array<float> a("a", 1, count);
  Array<float> b("b", 1, count);
  Array<float> out("out", 1, count);
  a.randomise();
  b.randomise();
  for (int i = 0; i < count; ++i) out.expected(0, i) = a.at(0, i) + b.at(0, i);
  const Budget budget =
      run([&] { launch(out.device(), a.device(), b.device(), count); }, a, b, out);
  if (count > 4096) {
    Budget::require(budget.costs().blocks > 1, "one block does all the work: launch more");
  }
  // Three arrays, and room for odd blocks.
  if (count >= 1024) budget.sectors(4 * out.bytes() / 32);
  return budget;
}

void try_small_inputs() {
  const size_t fewest_threads = try_input(1).costs().threads;
  for (const int count : {2, 5, 256, 257, 1025, 4096, 20011}) try_input(count);
  // A grid of a fixed size is right only if its threads loop, so give it one element too many.
  const bool in_reach = fewest_threads <= 1 << 20;
  Budget::require(in_reach, "the grid has over a million threads: work its size out from count");
  if (in_reach && fewest_threads >= 20011) try_input(static_cast<int>(fewest_threads) + 1);
}

void try_large_input() {
  try_input(1 << 26);
}

}  // namespace judge
