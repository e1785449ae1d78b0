// Runs blocks unwatched, on all cores.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include <hip/detail/launch.hpp>

namespace checker {

struct Blocks {  // From `first` up to `end`, which is not one of them.
  std::uint64_t first, end;
};

unsigned cores();

// It takes them out of `waiting` in order, until the deadline or until one crashes. Returns the
// blocks that crashed.
std::vector<std::uint64_t> run_unwatched(const hip_cpu::Launch& launch,
                                         std::deque<Blocks>& waiting);

}  // namespace checker
