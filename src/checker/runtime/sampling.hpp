// For --quick: which blocks of a large launch are watched.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <set>
#include <vector>

#include <hip/detail/launch.hpp>

namespace checker {

// At most `room` blocks, but always the first and the last. Those where faults gather come first.
inline std::set<std::uint64_t> chosen_blocks(dim3 grid, std::uint64_t room) {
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

  std::set<std::uint64_t> chosen{0, count - 1};
  for (const std::uint64_t block : wanted) {
    if (block < count && chosen.size() < room) chosen.insert(block);
  }
  return chosen;
}

}  // namespace checker
