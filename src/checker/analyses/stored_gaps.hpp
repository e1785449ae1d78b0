// The use of a member that had no value when its struct was copied into shared or global memory.
// To Unwritten, that copy has written every byte.
#pragma once

#include <cstdint>

#include "analysis.hpp"

namespace checker {

class StoredGaps : public Analysis {
 public:
  explicit StoredGaps(Context& shared) : Analysis(shared) {
    context.garbage.gaps.on_stored = [this](Address to, const CopiedBytes& bytes) {
      note(to, bytes);
    };
  }

  void access(const Access& access) {
    if (any_) follow(access);
  }
  void host_access(const Access& access) { transfer(access); }
  void transfer(const Access& access) {
    if (any_ && access.action != Action::load) write(access);
  }
  void region_ends(const Region& region) { notes_.drop(region); }
  void unwatched_blocks_ran() {
    notes_.drop_all();
    any_ = false;
  }

 private:
  struct Gap {
    Site copy : 24;          // That left it, or 0 for a byte that has a value.
    std::uint32_t held : 8;  // A store that no hook saw is likely to change this.
  };
  struct Notes {
    explicit Notes(const Region& region) : gaps(region.span.bytes) {}
    Zeros<Gap> gaps;
  };

  void note(Address to, const CopiedBytes& bytes) {
    const Region* const region = context.regions.around(to);
    if (region == nullptr || !region->usable.holds(to, bytes.size())) return;
    any_ = true;
    Gap* const gaps = &notes_.of(*region).gaps[to - region->span.start];
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (bytes[i].word == 0) continue;
      gaps[i] = {running.thread->last_access & 0xFF'FFFF, static_cast<std::uint8_t>(bytes[i].held)};
    }
  }

  [[nodiscard]] Gap* gaps_in(const Access& access) const {
    const Notes* const notes = notes_.find(*access.region);
    const bool inside = access.region->usable.holds(access.address, access.bytes);
    return notes != nullptr && inside ? &notes->gaps[access.offset()] : nullptr;
  }

  [[gnu::noinline]] void follow(Access access) {
    if (access.needs_a_value() && access.source == nullptr) judge(access);
    if (access.action != Action::load) write(access);
  }

  // A memcpy takes its source's gaps along.
  void write(const Access& access) {
    const Gap* const source = access.source != nullptr ? gaps_in(*access.source) : nullptr;
    if (source != nullptr) notes_.of(*access.region);
    Gap* const gaps = gaps_in(access);
    for (std::size_t i = 0; gaps != nullptr && i < access.bytes; ++i) {
      const Gap gap = source != nullptr ? source[i] : Gap{};
      if (gap.copy != 0 || gaps[i].copy != 0) gaps[i] = gap;  // Spares untouched pages.
    }
  }

  void judge(const Access& access) {
    Gap* const gaps = gaps_in(access);
    if (gaps == nullptr) return;
    Site copy = 0;
    std::size_t unset = 0;
    Garbage::Origin* named = nullptr;
    for (std::size_t i = 0; i < access.bytes; ++i) {
      if (gaps[i].copy == 0) continue;
      const Address at = access.address + i;
      if (gaps[i].held != *pointer_to<std::uint8_t>(at)) return;
      copy = gaps[i].copy, ++unset;
      if (named == nullptr && at % 4 == 0 && access.span().holds(at, 4)) {
        named = context.garbage.copied_origin_at(at);
      }
    }
    if (unset == 0) return;
    if (only_moves(access, sites.place(access.site), access.bytes, unset)) {
      carry(access, gaps, copy, named);
    } else if (unset == access.bytes && named == nullptr) {  // GarbageUses reports named words.
      context.report(finding_for(access, copy));
    }
  }

  // Gaps that hold no origin's word are filled with one.
  void carry(const Access& access, Gap* gaps, Site copy, Garbage::Origin* origin) {
    const auto unset = [&](Address at) { return gaps[at - access.address].copy != 0; };
    if (origin == nullptr) {
      origin = &context.garbage.fill(access, unset, [&] { return finding_for(access, copy); });
      for (Address at = access.address; at < access.span().end(); ++at) {
        if (unset(at)) gaps[at - access.address].held = *pointer_to<std::uint8_t>(at);
      }
    }
    context.garbage.carry(running, *origin, access.span(), unset);
  }

  [[gnu::cold]] Finding finding_for(const Access& access, Site copy) {
    return {sites.line(access.site),
            access.region->shared() ? "uninitialised read of shared memory"
                                    : "uninitialised read of global memory",
            {access.describe(running.who()) + ", and uses a member that has no value",
             {sites.line(copy), "its struct is copied there with that member unset"}},
            "give every member a value before the struct is copied",
            running.moment};
  }

  PerRegion<Notes> notes_;
  bool any_ = false;
};

}  // namespace checker
