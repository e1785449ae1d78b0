// Where allocations lie, and how much memory this process may still take.
#pragma once

#include <cstddef>

#include "../model/regions.hpp"

namespace checker {

// The least that the machine, a cgroup or a ulimit leaves.
std::size_t free_bytes();

// Allocations lie far apart, and no address is used twice, so that a freed one stays known. Only
// their own pages are mapped.
class Heap {
 public:
  Heap();

  // Null if it cannot fit. A `packed` one has narrow gaps.
  Region* allocate(Regions& regions, Region wanted, bool packed);
  void release(Region& region);
  static void lend_pages(Span span);

  [[nodiscard]] bool holds(Address address) const { return range.holds(address); }

 private:
  static constexpr Span range{Address{2} << 44, std::size_t{3} << 44};  // Linux puts nothing here.

  Address next_ = range.start;
  std::size_t most_bytes_, live_bytes_ = 0, live_count_ = 0;
};

}  // namespace checker
