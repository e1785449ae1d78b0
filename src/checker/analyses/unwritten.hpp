// A read of memory that nothing has written.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "../runtime/struct_layout.hpp"
#include "analysis.hpp"

namespace checker {

class Unwritten : public Analysis {
 public:
  // A library may write such memory unseen. It then no longer holds this filling.
  void region_begins(const Region& region) {
    if (region.kind != Region::Kind::host_visible) return;
    std::memset(pointer_to(region.span.start), filling, region.span.bytes);
  }
  void region_ends(const Region& region) { notes_.drop(region); }
  void work_failed() { excused_below_ = memory.regions(); }
  void block_begins() { ++block_; }

  void access(const Access& access) {
    Notes& notes = notes_[*access.region];
    if (notes.complete) return;
    if (notes.block != block_ && access.region->shared()) {
      notes.block = block_;
      std::memset(&notes.written[0], 0, access.region->usable.bytes);
    }
    const bool reads =
        access.action != Action::store && access.atomic != hip_cpu::AtomicKind::exchange;
    if (reads && !all_set(&notes.written[access.offset()], access.bytes)) judge(access, notes);
    if (access.action != Action::load) write(access, notes);
  }

  void host_access(const Access& access) {
    if (access.region->usable.holds(access.address, access.bytes)) transfer(access, true);
  }
  void transfer(const Access& access, bool /*host_waits*/) {
    Notes& notes = notes_[*access.region];
    if (access.action == Action::load || notes.complete) return;
    notes.complete = access.bytes == access.region->span.bytes && source_of(access) == nullptr;
    if (!notes.complete) write(access, notes);
  }

  // Only later is it known whether a read came too early, which is a race, or had no write at all.
  void barrier_opens() { report(shared_reads_); }
  void block_ends() { report(shared_reads_); }
  void launch_ends() {
    report(shared_reads_);
    report(global_reads_);
  }

 private:
  static constexpr char filling = '\xCD';

  struct Notes {
    explicit Notes(const Region& region)
        : written(region.span.bytes),
          complete(!region.shared() && !memory.in_heap(region.span.start)) {}
    Zeros<std::uint8_t> written;
    bool complete;
    std::uint64_t block = 0;
  };

  static bool all_set(const std::uint8_t* written, std::size_t bytes) {
    if (bytes == 4) return (written[0] & written[1] & written[2] & written[3]) != 0;
    return std::find(written, written + bytes, 0) == written + bytes;
  }

  // A copy of a partly filled buffer is partly filled too.
  const std::uint8_t* source_of(const Access& access) {
    if (access.source == nullptr || access.source->region->kind == Region::Kind::host_visible) {
      return nullptr;
    }
    Notes& notes = notes_[*access.source->region];
    return notes.complete ? nullptr : &notes.written[access.source->offset()];
  }

  void write(const Access& access, Notes& notes) {
    std::uint8_t* const written = &notes.written[access.offset()];
    if (const std::uint8_t* source = source_of(access)) {
      std::memmove(written, source, access.bytes);
    } else if (access.bytes == 4) {
      std::memset(written, 1, 4);
    } else {
      std::memset(written, 1, access.bytes);
    }
  }

  static bool written_unseen(const Access& access, const Notes& notes) {
    if (access.region->kind != Region::Kind::host_visible) return false;
    const std::size_t end =
        std::min((access.offset() + access.bytes + 7) / 8 * 8, access.region->span.bytes);
    for (std::size_t at = access.offset() / 8 * 8; at < end; ++at) {
      if (notes.written[at] == 0 && *pointer_to(access.region->span.start + at) != filling) {
        return true;
      }
    }
    return false;
  }

  // A struct's padding needs no value, and neither does part of a memcpy or of a raw vector.
  bool misses_a_member(const Access& access, const std::uint8_t* written) {
    auto found = members_.find({access.site, access.bytes});
    if (found == members_.end()) {
      std::vector<bool> needed(access.bytes, !access.is_range && access.bytes < 16);
      if (sites.copies(access.site)) {
        needed = layouts_.members(sites.offset(access.site), access.bytes);
      }
      found = members_.try_emplace({access.site, access.bytes}, needed).first;
    }
    for (std::size_t at = 0; at < access.bytes; ++at) {
      if (found->second[at] && written[at] == 0) return true;
    }
    return false;
  }

  [[gnu::noinline]] void judge(const Access& access, const Notes& notes) {
    const bool shared = access.region->shared();
    auto& reads = shared ? shared_reads_ : global_reads_;
    if (reads.count(access.site) > 0 || (!shared && access.region->id < excused_below_)) return;
    const std::uint8_t* const written = &notes.written[access.offset()];
    const bool partly = std::find(written, written + access.bytes, 1) != written + access.bytes;
    if ((partly && !misses_a_member(access, written)) || written_unseen(access, notes)) return;

    const std::string what = access.describe() + (partly ? ", part of which " : ", which ");
    const Line line = sites.line(access.site);
    if (shared) {
      reads[access.site] = {line,
                            "uninitialised read of shared memory",
                            {what + "this block has not written"},
                            "shared memory starts as garbage in every block: write it first"};
    } else {
      reads[access.site] = {
          line,
          "uninitialised read of global memory",
          {what + "neither the host nor a kernel has written",
           sites.line(access.region->made).text() + ": it is allocated here"},
          "an allocation starts as garbage: fill all that is read, with hipMemcpy or hipMemset"};
    }
  }

  void report(std::map<Site, Finding>& reads) {
    for (const auto& [site, finding] : reads) {
      if (!findings.blames(finding.line, &reads == &shared_reads_)) findings.report(finding);
    }
    reads.clear();
  }

  PerRegion<Notes> notes_;
  StructLayouts layouts_;
  std::map<std::pair<Site, std::size_t>, std::vector<bool>> members_;
  std::map<Site, Finding> shared_reads_, global_reads_;
  std::uint64_t block_ = 0;
  std::size_t excused_below_ = 0;  // Older regions may be unwritten only because some work failed.
};

}  // namespace checker
