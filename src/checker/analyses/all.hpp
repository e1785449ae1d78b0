// The analyses, in the order in which they hear of each event.
#pragma once

#include "aliasing.hpp"
#include "async_copies.hpp"
#include "barriers.hpp"
#include "bounds.hpp"
#include "conversions.hpp"
#include "effects.hpp"
#include "host_and_device.hpp"
#include "indices.hpp"
#include "locals.hpp"
#include "races.hpp"
#include "stored_gaps.hpp"
#include "stream_races.hpp"
#include "traffic.hpp"
#include "unwritten.hpp"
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
// barrier or race that is at fault comes before the unwritten reads that it would explain.
using Analyses = AnalysisList<Effects, Locals, Indices, Bounds, HostAndDevice, Traffic, Barriers,
                              WarpCalls, AsyncCopies, Races, StreamRaces, Aliasing, Unwritten,
                              StoredGaps, Waiting, Conversions>;

}  // namespace checker
