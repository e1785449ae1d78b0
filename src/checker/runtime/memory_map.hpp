// Finds the region at an address with one look-up, however many there are.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <new>
#include <string>

#include <kernelcheck/markers.hpp>

#include "region.hpp"

extern kernelcheck::View kernelcheck_views[kernelcheck::view_count];

namespace checker {

using kernelcheck::slot_bytes;

// Says which region each slot of a span belongs to.
struct SlotTable {
  Span span;
  Region** slots;

  explicit SlotTable(Span of)
      : span(of),
        slots(pointer_to<Region*>(reserve((of.bytes / slot_bytes + 1) * sizeof(Address)))) {}

  [[nodiscard]] Region*& at(Address address) const {
    return slots[(address - span.start) / slot_bytes];
  }
  void assign(Span part, Region* region) const {
    for (Address a = part.start; a < part.end(); a += slot_bytes) at(a) = region;
  }

  // Addresses only: a page costs memory once it is written.
  static Address reserve(std::size_t bytes) {
    void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
      std::perror("error: the checker cannot reserve its addresses (is ulimit -v set?)");
      std::_Exit(1);
    }
    madvise(start, bytes, MADV_NOHUGEPAGE);
    return address_of(start);
  }
};

class MemoryMap {
 public:
  MemoryMap() {
    constexpr std::size_t bytes = sizeof kernelcheck_views[0].bytes;
    dynamic_ = &add({Region::Kind::dynamic_shared,
                     {address_of(kernelcheck_views[0].bytes), bytes},
                     "dynamic shared memory"});
    const int buffer = memfd_create("dynamic shared memory", MFD_CLOEXEC);
    bool mapped = ftruncate(buffer, bytes) == 0;
    for (kernelcheck::View& view : kernelcheck_views) {
      mapped &= mmap(view.bytes, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, buffer,
                     0) != MAP_FAILED;
    }
    if (close(buffer) != 0 || !mapped) throw std::bad_alloc();
  }

  // Allocations lie far apart, and no address is used twice, so that a freed one stays known.
  Region* allocate(Region region, std::size_t least_gap) {
    const auto slots = [](std::size_t bytes) { return (bytes / slot_bytes + 1) * slot_bytes; };
    const std::size_t gap = slots(least_gap + region.span.bytes);
    const Span room{next_, gap + slots(region.span.bytes) + 2 * gap};
    if (!heap_.span.holds(room.start, room.bytes)) return nullptr;
    next_ = room.end();
    region.span.start = room.start + gap;
    heap_.assign(room, &add(region));
    return &regions_.back();
  }

  Region& add_variable(const Region& region) {
    variables_.assign(region.span, &add(region));
    return regions_.back();
  }

  void add_registered(const Region& region) { registered_[region.span.start] = &add(region); }

  void release(Region& region, Site site) {
    region.usable.bytes = 0;
    region.freed = site;
    if (registered_.erase(region.span.start) == 0) {
      madvise(pointer_to(region.span.start), region.span.bytes, MADV_DONTNEED);
    }
  }

  [[nodiscard]] Region& dynamic() const { return *dynamic_; }
  [[nodiscard]] std::size_t regions() const { return regions_.size(); }

  [[nodiscard]] bool in_heap(Address address) const { return heap_.span.holds(address); }
  [[nodiscard]] bool in_views(Address address) const { return views_.holds(address); }
  [[nodiscard]] unsigned view_of(Address address) const {
    return static_cast<unsigned>((address - views_.start) / sizeof(kernelcheck::View));
  }

  // The region that holds an address, or in whose gap it lies.
  [[nodiscard]] Region* around(Address address) const {
    if (heap_.span.holds(address)) return heap_.at(address);
    if (!registered_.empty()) {
      const auto found = registered_.lower_bound(address);
      if (found != registered_.end() && found->second->span.holds(address)) return found->second;
    }
    return variables_.span.holds(address) ? variables_.at(address) : nullptr;
  }

  // What a stray access was most likely meant for. An index overshoots further than it goes
  // negative.
  [[nodiscard]] Region* nearest(Address address) const {
    if (!variables_.span.holds(address)) return around(address);
    Region* const next = around(address + slot_bytes / 16);
    return next != nullptr ? next : around(address);
  }

 private:
  Region& add(Region region) {
    region.id = regions_.size();
    region.usable = region.span;
    return regions_.emplace_back(std::move(region));
  }

  static constexpr std::size_t heap_bytes = std::size_t{1} << 45;

  SlotTable heap_{{SlotTable::reserve(heap_bytes), heap_bytes}};
  SlotTable variables_{image.whole};
  Span views_{address_of(kernelcheck_views), sizeof kernelcheck_views};
  Address next_ = heap_.span.start;
  Region* dynamic_ = nullptr;
  std::deque<Region> regions_;
  std::map<Address, Region*, std::greater<>> registered_;
};

inline MemoryMap memory;

}  // namespace checker
