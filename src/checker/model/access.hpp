// One load, store or atomic update.
#pragma once

#include <algorithm>
#include <string>

#include "findings.hpp"

namespace checker {

// An atomic load is a load. Every other atomic is an `update`.
enum class Action : unsigned char { load, store, update };

enum class Manner : unsigned char { plain, is_volatile, block_atomic, device_atomic };

struct alignas(8) Form {
  Action action;
  Manner manner = Manner::plain;
  bool is_range = false;  // A memcpy or a struct, which a GPU moves in several instructions.
  hip_cpu::AtomicKind atomic = hip_cpu::AtomicKind::update;
  bool acquires = false, releases = false;
  bool follows_own_load = false;  // A volatile store to the place that the thread last loaded so.
  bool reaches_host = false;      // An atomic of the system's scope.

  [[nodiscard]] bool is_atomic() const { return manner >= Manner::block_atomic; }
  [[nodiscard]] bool is_volatile_load() const {
    return manner == Manner::is_volatile && action == Action::load;
  }
  [[nodiscard]] bool reads() const {
    return action != Action::store && atomic != hip_cpu::AtomicKind::store;
  }
  [[nodiscard]] bool needs_a_value() const {
    return reads() && atomic != hip_cpu::AtomicKind::exchange;
  }
};

inline const char* verb_for(Action action) {
  return action == Action::load    ? "reads"
         : action == Action::store ? "writes"
                                   : "atomically updates";
}

// The rare paths take an Access by value. With this in it they get a real copy, and so the common
// path can keep its own in registers.
struct AlwaysCopied {
  AlwaysCopied() = default;
  AlwaysCopied(const AlwaysCopied& /*other*/) {}  // NOLINT(modernize-use-equals-default)
  AlwaysCopied& operator=(const AlwaysCopied&) = default;
};

struct Access : Form {
  Site site;
  Address address;
  std::size_t bytes;
  Region* region;
  unsigned view = 0;               // Which extern array it came through.
  const Access* source = nullptr;  // Of a copy that the host makes.
  Local* local = nullptr;          // In place of a region.
  ValueType type = ValueType::untyped;
  std::uint32_t alignment = 1;
  AlwaysCopied always_copied = {};

  [[nodiscard]] std::size_t offset() const { return address - region->span.start; }
  [[nodiscard]] Span span() const { return {address, bytes}; }

  // A GPU moves a range in pieces as wide as its type's alignment allows.
  [[nodiscard]] std::size_t piece_bytes() const {
    if (alignment > 1 && bytes % alignment == 0) return std::min<std::size_t>(alignment, 16);
    return (address | bytes) % 4 == 0 ? 4 : 1;
  }

  [[nodiscard, gnu::cold]] std::string place() const {
    if (local != nullptr) {
      return "offset " + std::to_string(static_cast<std::ptrdiff_t>(address - local->span.start)) +
             " of " + name_of(*local->variable);
    }
    if (region == nullptr) return "an address that no device allocation holds";
    return "offset " + std::to_string(static_cast<std::ptrdiff_t>(offset())) + " of " +
           region->name;
  }

  [[nodiscard, gnu::cold]] std::string describe(const std::string& who) const {
    return who + " " + verb_for(action) + " " + counted(bytes, "byte") + " at " + place();
  }
};

}  // namespace checker
