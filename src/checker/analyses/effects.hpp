// Which regions a launch reads and writes, and where the results of left-out work have spread.
#pragma once

#include "analysis.hpp"

namespace checker {

class Effects : public Analysis {
 public:
  using Analysis::Analysis;

  void launch_begins() { running.regions.clear(); }

  [[gnu::always_inline]] void access(const Access& access) {
    Region& region = *access.region;
    const bool reads = access.reads();
    const bool writes = access.action != Action::load;
    if (RARELY((reads && region.read_in != running.launch_number) ||
               (writes && region.written_in != running.launch_number))) {
      note(region, access.bytes, reads, writes);
    }
  }

  void host_access(const Access& access) { transfer(access); }
  void transfer(const Access& access) {
    Region& region = *access.region;
    if (access.action == Action::load) {
      host_saw_stale |= region.stale;
      return;
    }
    region.stale = (region.stale && access.bytes < region.span.bytes) ||
                   (access.source != nullptr && access.source->region->stale);
  }

  bool host_saw_stale = false;

 private:
  [[gnu::noinline]] void note(Region& region, std::size_t bytes, bool reads, bool writes) {
    const std::uint64_t now = running.launch_number;
    if (region.read_in != now && region.written_in != now) {
      running.regions.push_back(&region);
      region.element_bytes = bytes;
    }
    if (reads) region.read_in = now;
    if (writes) region.written_in = now;
  }
};

}  // namespace checker
