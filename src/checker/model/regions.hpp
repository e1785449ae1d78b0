// All regions there have been. It finds the one at an address at once, however many there are.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <utility>

#include "region.hpp"

namespace checker {

inline constexpr std::size_t slot_bytes = std::size_t{1} << 16;

class Regions {
 public:
  // `room` is the region with the gaps around it. Every slot that lies wholly in it is its own.
  Region& add(Region wanted, Span room) {
    wanted.usable = wanted.span;
    Region& region = all.emplace_back(std::move(wanted));
    const Address first = (room.start + slot_bytes - 1) / slot_bytes * slot_bytes;
    for (Address at = first; room.holds(at, slot_bytes); at += slot_bytes) slot(at) = &region;
    return region;
  }

  // A variable, or the host's own memory, shares its slots.
  Region& add_crowded(Region wanted) {
    Region& region = add(std::move(wanted), {});
    registered_[region.span.start] = &region;
    for (Address at = region.span.start / slot_bytes * slot_bytes; at < region.span.end();
         at += slot_bytes) {
      if (slot(at) == nullptr) slot(at) = &crowded_;
    }
    return region;
  }
  bool remove_registered(const Region& region) { return registered_.erase(region.span.start) > 0; }

  // The region that holds an address, or in whose gap it lies.
  [[nodiscard]] Region* around(Address address) const {
    const Zeros<Region*>& slots = tables_[address >> 32 & 0xFFFF];
    Region* const region = slots ? slots[address >> 16 & 0xFFFF] : nullptr;
    return region != &crowded_ ? region : registered_at(address);
  }

  std::deque<Region> all;

 private:
  Region*& slot(Address address) {
    Zeros<Region*>& slots = tables_[address >> 32 & 0xFFFF];
    if (!slots) slots = Zeros<Region*>(0x10000);
    return slots[address >> 16 & 0xFFFF];
  }

  [[nodiscard, gnu::noinline]] Region* registered_at(Address address) const {
    const auto found = registered_.lower_bound(address);
    if (found == registered_.end()) return nullptr;
    const Region& region = *found->second;
    const std::size_t gap = region.variable ? variable_gap : 0;
    return address - region.span.start < region.span.bytes + gap ? found->second : nullptr;
  }

  std::array<Zeros<Region*>, 0x10000> tables_;  // One for each 4 GiB of addresses.
  std::map<Address, Region*, std::greater<>> registered_;
  Region crowded_{};
};

}  // namespace checker
