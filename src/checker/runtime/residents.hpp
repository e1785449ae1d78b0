// The blocks that have begun and not ended. One runs, until it ends or waits. Others begin only
// while it waits, and while the GPU has room for them.
#pragma once

#include <cstdint>

#include "blocks.hpp"

namespace checker {

struct Turns {  // Of a launch's watched blocks.
  std::uint64_t begun = 0;
  bool any_waited = false;
};

// Runs a block to its end, with all those that it takes out of the backlog meanwhile.
hipError_t run_with_company(std::uint64_t block, Backlog& backlog, Turns& turns);

}  // namespace checker
