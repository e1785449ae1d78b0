// The events that an analysis can follow. It hides the ones it wants; all.hpp lists the analyses.
#pragma once

#include <cstddef>
#include <string>

#include "../runtime/memory_map.hpp"
#include "../runtime/running.hpp"
#include "../report/findings.hpp"

namespace checker {

enum class Action : unsigned char { load, store, atomic };

struct Form {
  Action action;
  bool is_range = false;  // A memcpy or a struct, which a GPU moves in several instructions.
  bool is_volatile = false;
  hip_cpu::AtomicKind atomic = hip_cpu::AtomicKind::update;
};

struct Access : Form {
  Site site;
  Address address;
  std::size_t bytes;
  const Region* region;
  unsigned view = 0;               // Which extern array it came through.
  bool is_poll = false;            // A volatile load in a loop that waits.
  const Access* source = nullptr;  // Of what a memcpy stores.

  [[nodiscard]] std::size_t offset() const { return address - region->span.start; }

  [[nodiscard]] const char* verb() const {
    return action == Action::load    ? "reads"
           : action == Action::store ? "writes"
                                     : "atomically updates";
  }

  [[nodiscard]] std::string place() const {
    if (region == nullptr) return "an address that no device allocation holds";
    return "offset " + std::to_string(static_cast<std::ptrdiff_t>(offset())) + " of " +
           region->name;
  }

  [[nodiscard]] std::string describe(const std::string& who = block_and_thread()) const {
    return who + " " + verb() + " " + counted(bytes, "byte") + " at " + place();
  }
};

struct Analysis {
  void launch_begins() {}
  void launch_ends() {}
  void block_begins() {}
  void block_ends() {}
  void thread_pauses() {}
  void warp_pauses() {}
  void barrier_opens() {}
  void lanes_synchronise(const hip_cpu::Warp& /*warp*/, hip_cpu::Lanes /*lanes*/) {}
  void fence(hip_cpu::Scope /*scope*/) {}
  void shared_array_declared(const Region& /*region*/) {}

  // A kernel's access, just before it happens. A stray one lies in no usable region.
  void access(const Access& /*access*/) {}
  void stray_access(const Access& /*access*/) {}
  // To the thread's own stack, while it has a variable there that the rewriter marked.
  void local_access(const void* /*instruction*/, Span /*bytes*/, Action /*action*/) {}
  // The host's own access to a region, and one side of a copy or fill that it asked for.
  void host_access(const Access& /*access*/) {}
  void transfer(const Access& /*access*/, bool /*host_waits*/) {}

  void region_begins(const Region& /*region*/) {}
  void region_ends(const Region& /*region*/) {}
  // A launch or a call has failed, and what it should have done is left undone.
  void work_failed() {}
};

}  // namespace checker
