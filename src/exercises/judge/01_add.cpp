#include "trial.hpp"

void launch(float* out, const float* a, const float* b, int count);

namespace judge {

static void try_input(int count) {
  announce("count = %d", count);
  Array<float> a("a", 1, count);
  Array<float> b("b", 1, count);
  Array<float> out("out", 1, count);
  a.randomise();
  b.randomise();
  for (int i = 0; i < count; ++i) out.expected(0, i) = a.at(0, i) + b.at(0, i);
  const Budget budget =
      run([&] { launch(out.device(), a.device(), b.device(), count); }, a, b, out);
  budget.thread_for_each(count);
  if (count == 1) budget.blocks(1, 2);  // A fixed grid would be too small for some other input.
  if (count >= 1024)
    budget.sectors(4 * out.bytes() / 32);  // Three arrays, and room for odd blocks.
}

void try_small_inputs() {
  for (const int count : {1, 2, 5, 256, 257, 1025, 4096, 20011}) try_input(count);
}

void try_large_input() {
  try_input(1 << 26);
}

}  // namespace judge

int main() {
  return judge::judge_all();
}
