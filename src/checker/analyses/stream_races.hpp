// The host, or a copy, touching memory that work in some stream may still be using.
#pragma once

#include <cstddef>
#include <set>

#include "order/streams.hpp"
#include "race_report.hpp"

namespace checker {

class StreamRaces : public Analysis {
 public:
  void host_access(const Access& access) {
    if (streams.idle() || access.region->kind != Region::Kind::host_visible) return;
    if (access.region->usable.holds(access.address, access.bytes)) {
      compare(access, streams.host(), true);
    }
  }

  void transfer(const Access& access, bool host_waits) {
    if (streams.first_unsure(streams.stream()) != streams.upcoming()) {
      compare(access, streams.stream(), false);
    }
    // Most copies are spared a record, which would take more memory than their bytes.
    if (host_waits ||
        (streams.all_wait_for_it() && access.region->kind != Region::Kind::host_visible)) {
      return;
    }
    Shadow& shadow = shadows[*access.region];
    shadow.fit(access);
    const Touch now{streams.next_serial(), 0, 0, sites.here() & 0xFFFFF, 0, 0, 0};
    const std::size_t end = shadow.cell_at(access.offset() + access.bytes);
    for (std::size_t cell = shadow.cell_at(access.offset()); cell < end; ++cell) {
      Touch& first =
          shadow.at(access.action == Action::load ? Shadow::first_load : Shadow::store, cell);
      const bool kept =
          access.action == Action::load && !streams.covers(streams.stream(), first.serial);
      (kept ? shadow.at(Shadow::latest_load, cell) : first) = now;
    }
  }

 private:
  void compare(const Access& access, const StreamOrder::Known& known, bool on_host) {
    Shadow& shadow = shadows[*access.region];
    for (int layer = 0; layer < Shadow::layers; ++layer) {
      if (!shadow.has(layer) ||
          (Shadow::action_in(layer) == Action::load && access.action == Action::load)) {
        continue;
      }
      const std::size_t last = shadow.cell_at(access.offset() + access.bytes - 1);
      for (std::size_t cell = shadow.cell_at(access.offset()); cell <= last; ++cell) {
        const Touch& other = shadow.at(layer, cell);
        if (streams.covers(known, other.serial)) continue;
        if (on_host && !reported_.insert(access.site).second) return;
        findings.report(
            {sites.line(sites.here()),
             "race on global memory",
             {access.describe(on_host ? "the host" : "this call"),
              there_too(other.site, "work in a stream", Shadow::action_in(layer)) +
                  "and may still be running"},
             on_host ? "launches and async copies return at once: call hipDeviceSynchronize() first"
                     : streams_remedy});
        return;
      }
    }
  }

  std::set<Site> reported_;
};

}  // namespace checker
