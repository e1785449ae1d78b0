// Runs blocks unwatched, on all cores.
#pragma once

#include <cstdint>
#include <set>

#include "blocks.hpp"

namespace checker {

struct Unwatched {
  std::uint64_t ended = 0;
  std::set<std::uint64_t> failed;  // They crashed, or waited in vain.
};

// It takes the blocks before `end` out of the backlog, in order, until one fails.
Unwatched run_unwatched(Backlog& backlog, std::uint64_t end);

// All threads of an unwatched block have had a turn.
void count_unwatched_round(bool some_yielded);

}  // namespace checker
