// What some blocks of a run did, kept for the replay.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "running.hpp"

namespace checker {

// The first three are an Action's. In a meeting, lanes of one warp wait for each other.
enum class Deed : unsigned char { load, store, update, shuffle, meeting, barrier };

using Column = std::vector<std::int64_t>;

// One instruction in one round of its loops, with every thread that ran it.
struct Move {
  Deed deed;
  const Region* region = nullptr;
  std::size_t bytes = 0;
  ValueType type = ValueType::untyped;
  bool stray = false;  // The checker stopped the launch, and the access never happened.

  std::vector<Frame> path = {};   // The calls and loops around it, and then its own site.
  unsigned phase = 0, visit = 0;  // The barriers before it, and the moves before it at that site.

  // `places` has offsets in the region, or the threads that a shuffle reads.
  Column threads = {}, places = {}, times = {};
  Column unset = {};        // Those entries of the columns that loaded unset global memory.
  std::string values = {};  // None for a load of shared memory: the stores tell them.
};

struct RecordedBlock {
  std::uint64_t number = 0;
  std::vector<Move> moves;
  std::size_t size = 0;  // The entries of all its moves.
  bool cut_short = false;
};

// A region, as one launch knows it.
struct RecordedMemory {
  std::string name, type;
  std::size_t bytes = 0;
  std::size_t origin = 0;   // Where the pointer that gives it its name points.
  std::string before = {};  // What a small one held when the launch began, if all of it was set.
};

struct RecordedLaunch {
  std::uint64_t number = 0;
  std::string kernel;
  dim3 grid, block;
  std::map<const Region*, RecordedMemory> memories;
  std::list<RecordedBlock> blocks;
  std::size_t size = 0;
};

// Who was running when a finding happened.
struct Witness {
  std::uint64_t launch, block;
  unsigned thread;
  Moment moment;
};

// What the program has said of an allocation.
struct Description {
  std::string type;
  Column wrong;  // Offsets.
  std::string expected, got;
};

// The launches that one page shows.
struct Scene {
  std::string title;
  std::uint64_t launch_count = 0;
  std::list<RecordedLaunch> launches;        // Those of which a block was kept.
  std::map<std::size_t, Witness> witnesses;  // By the finding's number.
  std::map<const Region*, Description> descriptions;
  std::size_t size = 0;
};

}  // namespace checker
