#pragma once

#include <cstddef>
#include <string>

#include "findings.hpp"
#include "memory_map.hpp"
#include "sites.hpp"

namespace checker {

struct Access {
  Site site;
  unsigned thread;
  Address address;
  std::size_t bytes;
  bool is_store;
  bool is_range;  // A memcpy or a struct, which a GPU moves in several instructions.

  [[nodiscard]] std::string offset_in(const Region* region) const {
    if (region == nullptr) return "an address that no device allocation holds";
    return "offset " + std::to_string(static_cast<std::ptrdiff_t>(address - region->start)) +
           " of " + region->name;
  }

  [[nodiscard]] std::string describe(const Region* region) const {
    return block_and_thread(thread) + (is_store ? " writes " : " reads ") + std::to_string(bytes) +
           (bytes == 1 ? " byte at " : " bytes at ") + offset_in(region);
  }
};

}  // namespace checker
