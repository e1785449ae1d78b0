// Who last touched each byte of shared memory, which reveals races and uninitialised reads.
// A phase is the time between two barriers. Within one, the threads run in turn.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "access.hpp"
#include "findings.hpp"
#include "memory_map.hpp"
#include "sites.hpp"

namespace checker {

class SharedHistory {
 public:
  SharedHistory(Sites& sites, Findings& findings) : sites_(sites), findings_(findings) {}

  void launch_begins() {
    bytes_.clear();
    overwrites_.clear();
    unwritten_reads_.clear();
  }
  void block_begins() { block_start_ = ++phase_; }

  // Whether this launch has touched the region yet.
  [[nodiscard]] bool knows(const Region& region) const { return bytes_.count(region.start) > 0; }

  void record(const Access& access, const Region& region) {
    std::vector<Byte>& all = bytes_[region.start];
    all.resize(region.bytes);
    Byte* const first = &all[access.address - region.start];
    const Touch now{phase_, access.site, access.thread, access.is_range ? 1 : access.bytes};
    const auto concurrent = [&](const Touch& other) {
      return other.phase == phase_ && other.thread != now.thread;
    };

    for (Byte* byte = first; byte != first + access.bytes; ++byte) {
      if (access.is_store) {
        if (concurrent(byte->read)) report_race(access, region, byte->read, "reads");
        if (concurrent(byte->write)) {
          const auto* value = reinterpret_cast<const char*>(access.address) + (byte - first);
          overwrites_.push_back({access, &region, byte->write, value, *value});
        }
        byte->write = now;
      } else {
        if (concurrent(byte->write)) report_race(access, region, byte->write, "writes");

        if (byte->read.phase != phase_) byte->read = now;  // The first reader speaks for them all.
      }
    }
    if (access.is_store) return;
    if (const Byte* byte = unwritten_among(first, access.bytes)) {
      unwritten_reads_.push_back({access, &region, byte});
    }
  }

  // Threads may all store the same value, as they do to raise a flag.
  void thread_pauses() {
    for (const Overwrite& o : overwrites_) {
      if (*o.value != o.old_value) report_race(o.access, *o.region, o.earlier, "writes");
    }
    overwrites_.clear();
  }

  // Only now is it known whether a read came too early, which is a race, or had no write at all.
  void phase_ends() {
    for (const auto& [access, region, byte] : unwritten_reads_) {
      if (byte->write.phase == phase_ && byte->write.thread != access.thread) continue;
      if (!reported_.insert({access.site, Sites::root}).second) continue;
      if (!findings_.is_new("symptom", sites_.line(access.site))) continue;
      findings_.report(sites_.line(access.site), "uninitialised read of shared memory",
                       {access.describe(region) + ", which this block has not written"},
                       "shared memory starts as garbage in every block: write it first");
    }
    unwritten_reads_.clear();
    ++phase_;
  }

 private:
  struct Touch {
    std::uint64_t phase;
    Site site;
    unsigned thread;
    std::size_t width;
  };
  struct Byte {
    Touch write, read;
  };
  struct Overwrite {
    Access access;
    const Region* region;
    Touch earlier;
    const char* value;
    char old_value;
  };
  struct UnwrittenRead {
    Access access;
    const Region* region;
    const Byte* byte;
  };

  // A gap narrower than the widest thing written beside it is a struct's padding, and harmless.
  const Byte* unwritten_among(const Byte* first, std::size_t count) const {
    std::size_t widest = 1;
    for (const Byte* byte = first; byte != first + count; ++byte) {
      if (byte->write.phase >= block_start_) widest = std::max(widest, byte->write.width);
    }
    const Byte* const gap = std::search_n(
        first, first + count, widest, block_start_,
        [](const Byte& byte, std::uint64_t start) { return byte.write.phase < start; });
    return gap == first + count ? nullptr : gap;
  }

  void report_race(const Access& access, const Region& region, const Touch& other,
                   const char* verb) {
    if (!reported_.insert({access.site, other.site}).second) return;
    const Line here = sites_.line(access.site);
    const Line there = sites_.line(other.site);
    // One missing barrier sets many pairs of lines racing: a line is blamed once.
    const bool here_is_new = findings_.is_new("symptom", here);
    const bool there_is_new = findings_.is_new("symptom", there) || here.text() == there.text();
    if (!here_is_new || !there_is_new) return;
    const bool both_write = access.is_store && verb == std::string("writes");
    findings_.report(
        here, "race on shared memory",
        {access.describe(&region), there.text() + ": " + thread_name(other.thread) + " " + verb +
                                       " there too, with no barrier between"},
        both_write ? "give each thread a slot of its own, or put __syncthreads() between the writes"
                   : "put __syncthreads() between the write and the read");
  }

  Sites& sites_;
  Findings& findings_;
  std::map<Address, std::vector<Byte>> bytes_;
  std::vector<Overwrite> overwrites_;
  std::vector<UnwrittenRead> unwritten_reads_;
  std::set<std::pair<Site, Site>> reported_;
  std::uint64_t phase_ = 0, block_start_ = 0;
};

}  // namespace checker
