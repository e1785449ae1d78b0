#include "trial.hpp"

void launch(float* out, const float* in, int count, int radius);

namespace judge {

static void try_input(int count, int radius) {
  announce("count = %d, radius = %d", count, radius);
  Array<float> in("in", 1, count);
  Array<float> out("out", 1, count);
  in.randomise();
  for (int i = 0; i < count; ++i) {
    float& sum = out.expected(0, i);
    for (int k = std::max(i - radius, 0); k <= std::min(i + radius, count - 1); ++k) {
      sum += in.at(0, k);
    }
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), count, radius); }, in, out);
  const size_t blocks = count / 256 + 1;
  const size_t bytes_per_block = sizeof(float) * (256 + 2 * radius);
  if (radius > 0) budget.through_shared(in.bytes());
  budget.block_for_each_piece(count, 256);
  budget.threads_in_a_block(256);
  budget.dynamic_bytes(0, bytes_per_block);
  budget.bytes_loaded(blocks * bytes_per_block);
  if (count >= 1000) budget.threads_share_the_work();
}

void try_small_inputs() {
  try_input(1, 0);
  try_input(3, 1);
  try_input(5, 1);
  try_input(4, 5);
  try_input(256, 2);
  try_input(257, 1);
  try_input(1000, 7);
  try_input(530, 300);
}

void try_large_input() {
  try_input(1 << 26, 4);
}

}  // namespace judge
