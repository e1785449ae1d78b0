// Runs one watched block, and swaps it for another.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include <hip/core/block.hpp>

#include "../model/running.hpp"

namespace checker {

struct Blocks {  // From `first` up to `end`, which is not one of them.
  std::uint64_t first, end;
};

// Those of a launch that have not begun, in order.
using Backlog = std::deque<Blocks>;

inline std::uint64_t take_first(Backlog& backlog) {
  const std::uint64_t block = backlog.front().first++;
  if (backlog.front().first == backlog.front().end) backlog.pop_front();
  return block;
}

// All blocks use the same stacks and the same shared memory, so one that waits is copied out.
struct ParkedBlock {
  struct SharedMemory {
    std::string bytes;
    Region::Notes notes;
  };
  hip_cpu::Block::Image threads;
  std::vector<SharedMemory> shared;  // In the order of Running::regions.
  Shelf shelf;
};

// These two return hipErrorNotReady if the block waits.
hipError_t begin_block(std::uint64_t number, unsigned slot);
hipError_t resume_block();

void park_block(ParkedBlock& parked);
void unpark_block(ParkedBlock parked);

}  // namespace checker
