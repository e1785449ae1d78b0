// The analyses, in the order in which they hear of each event.
#pragma once

#include "aliasing.hpp"
#include "arithmetic.hpp"
#include "async_copies.hpp"
#include "barriers.hpp"
#include "bounds.hpp"
#include "effects.hpp"
#include "host_and_device.hpp"
#include "host_unset.hpp"
#include "overlaps.hpp"
#include "races.hpp"
#include "recorder.hpp"
#include "stream_races.hpp"
#include "traffic.hpp"
#include "unset.hpp"
#include "waiting.hpp"
#include "warp_calls.hpp"

namespace checker {

template <typename... Each>
class AnalysisList : Each... {
 public:
  explicit AnalysisList(Context& shared) : Each(shared)... {}

  template <typename Event>
  [[gnu::always_inline]] void tell(Event event) {
    (event(the<Each>()), ...);
  }

  template <typename One>
  One& the() {
    return *this;
  }
};

// Traffic may let other threads run before an access, so it precedes those that record one. A
// barrier or race that is at fault comes before the unset values that it would explain. The
// recorder comes last, to see the findings that an event has led to.
using Analyses =
    AnalysisList<Effects, Bounds, HostAndDevice, Traffic, Barriers, WarpCalls, AsyncCopies, Races,
                 StreamRaces, Aliasing, Overlaps, Unset, HostUnset, Waiting, Arithmetic, Recorder>;

}  // namespace checker
