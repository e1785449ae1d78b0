// Which memory a kernel may touch: shared arrays, device allocations and constants.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <hip/detail/language.hpp>

#include "binutils.hpp"
#include "sites.hpp"

namespace checker {

inline Address address_of(const void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

struct Region {
  enum class Kind { dynamic_shared, static_shared, allocation, builtin };
  Kind kind;
  Address start;
  std::size_t bytes;
  std::string name;

  [[nodiscard]] bool shared() const {
    return kind == Kind::dynamic_shared || kind == Kind::static_shared;
  }
  [[nodiscard]] bool holds(Address address, std::size_t size) const {
    return size <= bytes && address - start <= bytes - size;
  }
  [[nodiscard]] std::size_t distance(Address address) const {
    return address < start ? start - address : address - std::min(address, start + bytes);
  }
};

class MemoryMap {
 public:
  void allocated(Address start, std::size_t bytes) {
    allocations_.push_back({Region::Kind::allocation, start, bytes, "a device allocation"});
  }

  void freed(Address start) {
    allocations_.erase(
        std::find_if(allocations_.begin(), allocations_.end(),
                     [start](const Region& region) { return region.start == start; }));
  }

  // Thread-local addresses differ between host threads, so each launch works them out.
  void launch_begins(std::size_t dynamic_bytes) {
    if (per_block_.empty()) read_symbols();
    regions_ = per_block_;
    for (Region& region : regions_) {
      region.start += address_of(&threadIdx) - thread_idx_offset_;
      if (region.kind == Region::Kind::dynamic_shared) region.bytes = dynamic_bytes;
    }
    regions_.insert(regions_.end(), allocations_.begin(), allocations_.end());
  }

  [[nodiscard]] const Region* find(Address address, std::size_t size) const {
    for (const Region& region : regions_) {
      if (region.holds(address, size)) return &region;
    }
    return nullptr;
  }

  // What a stray access was most likely meant for, if anything is near.
  [[nodiscard]] const Region* nearest(Address address) const {
    const Region* best = nullptr;
    std::size_t least = std::size_t{512} * 1024;
    for (const Region& region : regions_) {
      // An index overshoots more often, and further, than it goes negative.
      const std::size_t weight = address < region.start ? 16 : 1;
      if (region.kind == Region::Kind::builtin || region.distance(address) >= least / weight) {
        continue;
      }
      best = &region;
      least = region.distance(address) * weight;
    }
    return best;
  }

  [[nodiscard]] bool is_constant(Address address) const {
    return address >= code_ && address < data_;
  }
  [[nodiscard]] bool is_global_variable(Address address) const {
    return address >= data_ && address < end_;
  }

 private:
  void read_symbols() {
    for (const std::string& line : ask("readelf --syms --wide --demangle")) {
      Address value = 0;
      long size = 0;
      char type[16];
      int name_at = 0;
      if (std::sscanf(line.c_str(), "%*s %zx %li %15s %*s %*s %*s %n", &value, &size, type,
                      &name_at) != 3)
        continue;
      const std::string name = line.substr(name_at);
      if (name == "_init") code_ = value;
      if (name == "__data_start") data_ = value;
      if (name == "_end") end_ = value;
      if (name == "threadIdx") thread_idx_offset_ = value;
      if (type != std::string("TLS") || size == 0 || value % 65536 != 0) continue;
      per_block_.push_back(region_of(name, value, size));
    }
  }

  static Region region_of(const std::string& name, Address offset, std::size_t bytes) {
    if (name == "checker_dynamic_shared") {
      return {Region::Kind::dynamic_shared, offset, 0, "dynamic shared memory"};
    }
    const bool builtin =
        name == "threadIdx" || name == "blockIdx" || name == "blockDim" || name == "gridDim";
    return {builtin ? Region::Kind::builtin : Region::Kind::static_shared, offset, bytes,
            "static shared '" + name.substr(name.rfind(':') + 1) + "'"};
  }

  std::vector<Region> per_block_, allocations_, regions_;
  Address thread_idx_offset_ = 0, code_ = 0, data_ = 0, end_ = 0;
};

}  // namespace checker
