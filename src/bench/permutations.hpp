// The calls of permute that the benchmark runs.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "case.hpp"

using Lengths = std::vector<std::size_t>;

inline std::vector<Case> permutation_suite() {
  std::vector<Case> cases;
  const auto ttc = [&](const std::vector<int>& axes, const std::vector<Lengths>& shapes) {
    for (const Lengths& shape : shapes) cases.push_back(permuted("ttc", 4, shape, axes));
  };
  const auto use = [&](std::size_t bytes, const Lengths& shape, const std::vector<int>& axes) {
    cases.push_back(permuted("use", bytes, shape, axes));
  };

  // The 57 cases of the TTC and HPTT papers, by Springer and others, in row-major order.
  ttc({1, 0}, {{7264, 7264}, {1216, 43408}, {43408, 1216}});
  ttc({1, 0, 2}, {{384, 384, 368}, {384, 64, 2144}, {2307, 64, 368}});
  ttc({0, 2, 1}, {{355, 384, 384}, {59, 384, 2320}, {59, 2320, 384}});
  ttc({2, 1, 0}, {{384, 355, 384}, {384, 59, 2320}, {2320, 59, 384}});
  ttc({2, 1, 0, 3}, {{96, 75, 96, 80}, {96, 75, 16, 464}, {582, 75, 16, 80}});
  ttc({3, 0, 2, 1}, {{75, 96, 75, 96}, {75, 96, 12, 608}, {75, 608, 12, 96}});
  ttc({2, 0, 3, 1}, {{75, 96, 75, 96}, {75, 96, 12, 608}, {75, 608, 12, 96}});
  ttc({1, 0, 3, 2}, {{75, 75, 96, 96}, {75, 12, 96, 608}, {75, 12, 608, 96}});
  ttc({3, 2, 1, 0}, {{96, 75, 75, 96}, {96, 75, 12, 608}, {608, 75, 12, 96}});
  ttc({1, 3, 2, 0, 4}, {{48, 28, 28, 48, 32}, {48, 28, 28, 8, 176}, {298, 28, 28, 8, 32}});
  ttc({4, 0, 3, 2, 1}, {{28, 48, 28, 28, 48}, {28, 48, 28, 4, 352}, {28, 352, 28, 4, 48}});
  ttc({1, 3, 0, 4, 2}, {{28, 28, 48, 28, 48}, {28, 28, 48, 4, 352}, {28, 28, 352, 4, 48}});
  ttc({2, 0, 4, 1, 3}, {{28, 28, 28, 48, 48}, {28, 28, 4, 48, 352}, {28, 28, 4, 352, 48}});
  ttc({4, 3, 2, 1, 0}, {{48, 28, 28, 28, 48}, {48, 28, 28, 4, 352}, {352, 28, 28, 4, 48}});
  ttc({4, 1, 0, 3, 2, 5},
      {{15, 15, 32, 15, 32, 16}, {15, 15, 32, 15, 10, 48}, {15, 15, 103, 15, 10, 16}});
  ttc({1, 4, 0, 5, 3, 2},
      {{15, 15, 32, 15, 15, 32}, {15, 15, 32, 15, 5, 112}, {15, 15, 112, 15, 5, 32}});
  ttc({2, 0, 4, 1, 5, 3},
      {{15, 15, 15, 32, 15, 32}, {15, 15, 15, 32, 5, 112}, {15, 15, 15, 112, 5, 32}});
  ttc({1, 5, 4, 0, 3, 2},
      {{15, 15, 32, 15, 15, 32}, {15, 15, 32, 15, 5, 112}, {15, 15, 112, 15, 5, 32}});
  ttc({5, 4, 3, 2, 1, 0},
      {{32, 15, 15, 15, 15, 32}, {32, 15, 15, 15, 5, 112}, {112, 15, 15, 15, 5, 32}});

  // Images into patches.
  use(2, {768, 3, 14, 16, 14, 16}, {0, 2, 4, 1, 3, 5});
  use(1, {768, 3, 24, 14, 24, 14}, {0, 2, 4, 3, 5, 1});
  // Pixel shuffles.
  use(2, {16, 16, 2, 2, 270, 480}, {0, 1, 4, 2, 5, 3});
  use(4, {12, 3, 3, 3, 360, 640}, {0, 1, 4, 2, 5, 3});
  // Attention: windows, then queries, keys and values, then keys alone.
  use(2, {384, 8, 7, 8, 7, 96}, {0, 1, 3, 2, 4, 5});
  use(2, {256, 197, 3, 12, 64}, {2, 0, 3, 1, 4});
  use(2, {32, 2048, 16, 128}, {0, 2, 3, 1});
  // A convolution's weights, two volumes, and video frames into planes.
  use(4, {2560, 2560, 3, 3}, {2, 3, 1, 0});
  use(4, {401, 403, 397}, {2, 1, 0});
  use(1, {701, 611, 593}, {2, 1, 0});
  use(1, {16, 32, 360, 480, 3}, {0, 4, 1, 2, 3});
  // The state of 25 qubits, shuffled and reversed.
  const Lengths qubits(25, 2);
  use(8, qubits,
      {2, 10, 4, 12, 9, 13, 24, 22, 18, 23, 6, 3, 17, 15, 21, 5, 1, 7, 14, 0, 16, 20, 11, 8, 19});
  use(8, qubits,
      {24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0});
  // Many short sides, as in quantum chemistry.
  use(8, {13, 17, 19, 23, 15, 21}, {4, 1, 5, 0, 3, 2});
  use(4, {5, 3, 7, 6, 9, 4, 11, 5, 7, 8}, {7, 2, 9, 0, 5, 3, 8, 6, 1, 4});
  return cases;
}

// Arrays of 128 to 256 MiB, with 3 to 8 axes and elements of 1 to 8 bytes. Some have sides much
// alike, and others very unlike. In a third of them, every side is odd.
inline std::vector<Case> random_permutations(std::uint32_t seed) {
  std::mt19937 random(seed);  // Its numbers, unlike a distribution's, are the same everywhere.
  const auto fraction = [&] { return static_cast<double>(random()) / 4294967296.0; };
  std::vector<Case> cases;
  while (cases.size() < 400) {
    const std::size_t bytes = std::size_t{1} << cases.size() % 4;
    const std::size_t odd = cases.size() % 3 == 0 ? 1 : 0;
    const double unlike = 2 * fraction();
    Lengths shape(3 + random() % 6);
    std::vector<int> axes;
    double left = (1 + fraction()) * (128 << 20) / static_cast<double>(bytes);
    for (std::size_t k = 0; k < shape.size(); ++k) {
      const auto remaining = static_cast<double>(shape.size() - k);
      const double share = remaining == 1 ? 1 : (1 + unlike * (fraction() - 0.5)) / remaining;
      shape[k] = static_cast<std::size_t>(std::max(2.0, std::pow(left, share))) | odd;
      left /= static_cast<double>(shape[k]);
      std::swap(shape[k], shape[random() % (k + 1)]);
      axes.insert(axes.begin() + static_cast<int>(random() % (k + 1)), static_cast<int>(k));
    }
    const Case job = permuted(bytes == 1 ? "random-bytes" : "random", bytes, shape, axes);
    const bool in_range = job.bytes() >> 27 == 1;
    if (in_range && !std::is_sorted(axes.begin(), axes.end())) cases.push_back(job);
  }
  return cases;
}
