// The analyses, in the order in which they hear of each event.
#pragma once

#include <tuple>

#include "../report/progress.hpp"
#include "aliasing.hpp"
#include "barriers.hpp"
#include "bounds.hpp"
#include "host_and_device.hpp"
#include "indices.hpp"
#include "launch_limits.hpp"
#include "races.hpp"
#include "stream_races.hpp"
#include "traffic.hpp"
#include "unset_locals.hpp"
#include "unwritten.hpp"
#include "waiting.hpp"

namespace checker {

// Traffic may let other threads run before an access, so it precedes those that record one. A
// barrier or race that is at fault comes before the unwritten reads that it would explain.
inline std::tuple<LaunchLimits, Indices, Bounds, HostAndDevice, Traffic, Barriers, Races,
                  StreamRaces, Aliasing, Unwritten, UnsetLocals, Waiting, Progress>
    analyses;

template <typename Event>
[[gnu::always_inline]] inline void tell_all(Event event) {
  std::apply(
      [&](auto&... each) __attribute__((always_inline)) { (event(each), ...); }, analyses);
}

template <typename One>
One& the() {
  return std::get<One>(analyses);
}

}  // namespace checker
