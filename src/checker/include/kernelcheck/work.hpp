// More that a checked program may ask about its own run: who did the work, and by what means.
#pragma once

#include <cstddef>

namespace kernelcheck {

// The source line whose accesses of one kind move the fewest bytes for each lane.
struct Narrowest {
  const char* file = "";
  int line = 0;  // 0 if there is no such access.
  std::size_t bytes = 0;
};

struct Work {
  // A step is an access, a round of a loop or a wait. Threads with one number count as one thread.
  std::size_t steps = 0, steps_of_busiest_thread = 0;
  std::size_t constant_loads = 0;
  std::size_t asynchronous_bytes =
      0;                             // That such copies took from global memory, or brought to it.
  std::size_t most_groups_left = 0;  // Of copies, that any wait let go on.
  Narrowest shared_load, global_load, global_store;
};

// Of the launches that the last take_tally() covered, and valid until the next.
const Work& work_of_last_tally();

// From now on, the run's counts and its picture show only those launches.
void report_last_tally_only();

}  // namespace kernelcheck
