#include "trial.hpp"

void launch(float* out, const float* q, const float* k, const float* v, int queries, int keys,
            int depth, int side);

namespace judge {

static void work_out(Array<float>& out, const Array<float>& q, const Array<float>& k,
                     const Array<float>& v, int query, int keys, int depth) {
  std::vector<double> scores(keys);
  double largest = -HUGE_VAL;
  for (int key = 0; key < keys; ++key) {
    float dot = 0;
    for (int col = 0; col < depth; ++col) dot += q.at(query, col) * k.at(key, col);
    scores[key] = dot / std::sqrt(depth);
    largest = std::fmax(largest, scores[key]);
  }
  double total = 0;
  for (double& score : scores) total += score = std::exp(score - largest);
  float* const sums = &out.expected(query, 0);
  for (int key = 0; key < keys; ++key) {
    const auto share = static_cast<float>(scores[key] / total);
    for (int col = 0; col < depth; ++col) sums[col] += share * v.at(key, col);
  }
}

enum class Scores { small, large, very_negative, far_apart };

static void try_input(int queries, int keys, int depth, int side, Scores scores = Scores::small) {
  constexpr const char* notes[] = {"", ", large scores", ", very negative scores",
                                   ", scores far apart"};
  announce("queries = %d, keys = %d, depth = %d, side = %d%s", queries, keys, depth, side,
           notes[static_cast<int>(scores)]);
  Array<float> q("q", queries, depth);
  Array<float> k("k", keys, depth);
  Array<float> v("v", keys, depth);
  Array<float> out("out", queries, depth);
  if (scores == Scores::small) {
    q.randomise(9, -1.25F);
    k.randomise(17, -2.25F);
  } else {
    q.randomise(4, 1);
    k.randomise(scores == Scores::far_apart ? 1200 : 8, scores == Scores::large ? 100 : -150);
  }
  v.randomise(40);
  out.allow_rounding();
  for (int query = 0; query < queries; ++query) work_out(out, q, k, v, query, keys, depth);
  const Budget budget = run(
      [&] { launch(out.device(), q.device(), k.device(), v.device(), queries, keys, depth, side); },
      q, k, v, out);
  const size_t loaded = q.bytes() + (queries / side + 1) * (k.bytes() + v.bytes());
  budget.no_atomics();
  budget.block_for_each_piece(queries, side);
  budget.dynamic_bytes(0, sizeof(float) * side * (4 * (depth + 1) + 2 * (side + 1)));
  budget.bytes_loaded(loaded);
  budget.bytes_stored(out.bytes());
  if (side == 32 && depth == 64) {
    budget.threads_share_the_work();
    budget.through_shared(k.bytes() + v.bytes());
    budget.between_threads(keys * depth);
    budget.sectors((loaded + out.bytes()) / 32);
    budget.no_conflicts();
  }
}

void try_small_inputs() {
  try_input(1, 1, 1, 1);
  try_input(1, 2, 1, 2);
  try_input(2, 2, 2, 2);
  try_input(2, 4, 1, 2);
  try_input(2, 3, 2, 2);
  try_input(5, 7, 4, 3);
  try_input(2, 5, 2, 2, Scores::large);
  try_input(2, 5, 2, 2, Scores::very_negative);
  try_input(3, 40, 2, 4, Scores::far_apart);
  try_input(3, 300, 5, 2);
  try_input(9, 20, 33, 8);
  try_input(33, 5, 3, 32);
  try_input(31, 40, 64, 32);
}

void try_large_input() {
  try_input(8192, 2048, 64, 32);
}

}  // namespace judge
