// Makes and ends regions: for hipMalloc and its kin, and for malloc and new in a kernel.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>

#include "../analyses/all.hpp"
#include "mode.hpp"

namespace checker {

// So that a copy can be held to the size of its host buffer too.
inline std::unordered_map<const void*, std::size_t> host_allocations;

inline void* note_host_allocation(void* start, std::size_t bytes) {
  if (mode != Mode::host) return start;
  const FromHost from_host;
  if (bytes == 0) {
    host_allocations.erase(start);
  } else {
    host_allocations[start] = bytes;
  }
  return start;
}

inline void* begin_region(const Region& wanted, std::size_t least_gap) {
  const Region* const region = memory.allocate(wanted, least_gap);
  if (region == nullptr) return nullptr;
  tell_all([&](auto& analysis) { analysis.region_begins(*region); });
  return pointer_to(region->span.start);
}

inline void end_region(Region& region, Site site) {
  tell_all([&](auto& analysis) { analysis.region_ends(region); });
  memory.release(region, site);
}

inline void* allocate_in_kernel(std::size_t bytes, const void* instruction) {
  const Unwatched unwatched;
  return begin_region(
      {Region::Kind::device, {0, bytes}, "a kernel's allocation", running.site_of(instruction)}, 0);
}

// For free and delete. Returns false if the memory is the host's own.
inline bool release_from_heap(void* start, const void* instruction) {
  if (mode == Mode::unwatched) return false;
  if (mode == Mode::host && !memory.in_heap(address_of(start))) {
    note_host_allocation(start, 0);
    return false;
  }
  if (start == nullptr) return true;
  const bool in_kernel = mode == Mode::kernel;
  const FromHost from_host;
  const Site site = in_kernel ? running.site_of(instruction) : sites.here();
  Region* const region = memory.around(address_of(start));
  if (!in_kernel) {
    findings.report({sites.line(site),
                     "API call misused",
                     {"free or delete is given memory from the GPU's runtime"},
                     "free it with hipFree, or with hipFreeHost if it is pinned"});
  } else if (region == nullptr || region->span.start != address_of(start) ||
             region->freed != Sites::root || hip_cpu::kind_of(start) ||
             !memory.in_heap(address_of(start))) {
    findings.report(
        {sites.line(site),
         "kernel crashed",
         {block_and_thread() + " frees what is freed already, or what no kernel allocated"},
         ""});
    stop_launch();
  } else {
    the<Races>().thread_pauses();  // It may still have to look at the memory.
    end_region(*region, site);
  }
  return true;
}

}  // namespace checker
