// For --quick: which blocks of a large launch are watched.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <set>
#include <vector>

#include "../model/running.hpp"

namespace checker {

// The first and the last, and those in which a loop of the whole grid would reach an array's end.
inline std::set<std::uint64_t> blocks_at_the_ends(const Running& running) {
  std::set<std::uint64_t> blocks{0, running.blocks() - 1};
  for (const ArgumentWord& word : running.arguments) {
    if (word.region == nullptr || word.region->element_bytes == 0 ||
        !word.region->span.holds(word.value))
      continue;
    const std::uint64_t count = (word.region->span.end() - word.value) / word.region->element_bytes;
    if (count < running.blocks() * running.thread_count) continue;
    for (const std::uint64_t index : {count - 1, count})
      blocks.insert(index / running.thread_count % running.blocks());
  }
  return blocks;
}

// Adds blocks until there are `room`. Those where faults gather come first.
inline std::set<std::uint64_t> with_more_blocks(std::set<std::uint64_t> chosen, dim3 grid,
                                                std::uint64_t room) {
  const std::uint64_t count = hip_cpu::count_of(grid);
  const std::uint64_t row = grid.x;
  const std::uint64_t plane = row * grid.y;
  std::vector<std::uint64_t> wanted;
  const auto add_lattice = [&](bool with_middles) {
    const auto along = [&](std::uint64_t side) {
      return std::set<std::uint64_t>{0, with_middles ? side / 2 : 0, side - 1};
    };
    for (const std::uint64_t z : along(grid.z)) {
      for (const std::uint64_t y : along(grid.y)) {
        for (const std::uint64_t x : along(grid.x)) wanted.push_back(z * plane + y * row + x);
      }
    }
  };
  // Blocks race with their neighbours. The grid's first row also runs over into its second.
  const auto add_neighbours = [&](std::uint64_t block) {
    for (const std::uint64_t step : {std::uint64_t{1}, row, plane}) {
      wanted.insert(wanted.end(), {block + step, block - step});
    }
  };
  add_lattice(false);
  add_neighbours(0);
  add_neighbours(count - 1);
  add_lattice(true);
  std::mt19937_64 random(count);
  for (int i = 0; i < 16; ++i) {
    const std::uint64_t block = random() % count;
    wanted.insert(wanted.end(), {block, block + 1});
  }

  for (const std::uint64_t block : wanted) {
    if (block < count && chosen.size() < room) chosen.insert(block);
  }
  return chosen;
}

}  // namespace checker
