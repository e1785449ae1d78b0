// What one warp-wide access costs on NVIDIA hardware.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace checker {

constexpr std::size_t warp_lanes = 32;
constexpr std::size_t banks = 32;
constexpr std::size_t bank_bytes = 4;
constexpr std::size_t sector_bytes = 32;

using Request = std::array<std::uintptr_t, warp_lanes>;  // An address per lane; 0 if it sits out.

struct Cost {
  std::size_t actual, best;
};

// Moves the distinct `grain`-byte pieces that lanes [first, first + count) touch to the front of
// `pieces`, and returns how many there are.
inline std::size_t distinct(const Request& request, std::size_t first, std::size_t count,
                            std::size_t grain, Request& pieces) {
  std::size_t found = 0;
  for (std::size_t lane = first; lane < first + count; ++lane) {
    if (request[lane] != 0) pieces[found++] = request[lane] / grain;
  }
  std::sort(pieces.begin(), pieces.begin() + found);
  return std::unique(pieces.begin(), pieces.begin() + found) - pieces.begin();
}

// Lanes are served in groups that ask for 128 bytes, or twice that if they read in identical
// pairs. A group takes as many passes as its busiest bank has distinct words.
inline Cost shared_passes(const Request& request, std::size_t bytes) {
  bool paired = true;
  for (std::size_t lane = 0; lane < warp_lanes; lane += 2) {
    paired &= request[lane] == request[lane + 1];
  }
  const std::size_t group = std::min(warp_lanes, banks * bank_bytes / bytes * (paired ? 2 : 1));

  Cost cost{};
  for (std::size_t first = 0; first < warp_lanes; first += group) {
    Request words;  // A wide access is aligned, so its first word's bank stands for the rest.
    std::array<std::size_t, banks> load{};
    const std::size_t count = distinct(request, first, group, bank_bytes, words);
    for (std::size_t i = 0; i < count; ++i) ++load[words[i] % banks];
    cost.actual += *std::max_element(load.begin(), load.end());
    cost.best += count > 0 ? 1 : 0;
  }
  return cost;
}

inline Cost global_sectors(const Request& request, std::size_t bytes) {
  Request pieces;
  const std::size_t useful_bytes = distinct(request, 0, warp_lanes, bytes, pieces) * bytes;
  return {distinct(request, 0, warp_lanes, sector_bytes, pieces),
          (useful_bytes + sector_bytes - 1) / sector_bytes};
}

}  // namespace checker
