// Also judged as: gfx942
#include "trial.hpp"

void launch(int* out, const int* in, int count);

namespace judge {

static void try_input(int count) {
  const int lanes = lanes_in_a_warp();
  announce("count = %d, with %d lanes in a warp", count, lanes);
  Array<int> in("in", 1, count);
  Array<int> out("out", 1, count);
  in.randomise(count < 100 ? 100 : 1000000);
  for (int first = 0; first < count; first += lanes) {
    const int end = std::min(first + lanes, count);
    int sum = 0;
    for (int i = first; i < end; ++i) sum += in.at(0, i);
    for (int i = first; i < end; ++i) out.expected(0, i) = sum;
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), count); }, in, out);
  budget.no_atomics();
  budget.dynamic_bytes(0, 0);
  budget.block_for_each_piece(count, 256);
  budget.threads_in_a_block(256);
  budget.bytes_loaded(in.bytes());
  budget.sectors(2 * pieces(in.bytes(), 32));
}

void try_small_inputs() {
  for (const int count : {1, 2, 5, 32, 33, 64, 100, 257, 1024}) try_input(count);
}

void try_large_input() {
  try_input(1 << 26);
}

}  // namespace judge
