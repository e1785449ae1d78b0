// Who did a launch's work, and by what means. As with the costs, only the checker counts it.
#pragma once

#include <cstddef>

#include "support/costs.hpp"

#if COSTS_ARE_COUNTED
#include <kernelcheck/work.hpp>
#endif

namespace judge {

struct Work {
  size_t steps = 0, steps_of_busiest_thread = 0, constant_loads = 0;
  size_t asynchronous_bytes = 0, most_batches_left = 0;
  LineCost narrowest_shared_load, narrowest_global_load, narrowest_global_store;
};

// Of the launches whose costs were taken last.
inline Work last_work() {
#if COSTS_ARE_COUNTED
  const kernelcheck::Work& work = kernelcheck::work_of_last_tally();
  const auto line = [](const kernelcheck::Narrowest& at, bool store) {
    return LineCost{at.file, at.line, store, 0, 0, at.bytes};
  };
  return {work.steps,
          work.steps_of_busiest_thread,
          work.constant_loads,
          work.asynchronous_bytes,
          work.most_groups_left,
          line(work.shared_load, false),
          line(work.global_load, false),
          line(work.global_store, true)};
#else
  return {};
#endif
}

inline void picture_this_input() {
#if COSTS_ARE_COUNTED
  kernelcheck::report_last_tally_only();
#endif
}

}  // namespace judge
