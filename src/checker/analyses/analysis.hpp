// The events that an analysis can follow. It hides the ones it wants; all.hpp lists the analyses.
#pragma once

#include <cstddef>
#include <cstdint>

#include <hip/core/lanes.hpp>

#include "../model/context.hpp"

namespace checker {

// A variable on a thread's stack, and the pads beside it if it has any.
struct Local {
  Span span;
  const char* name;
  bool unset, only_if_new, constructed;
  Span pad, other_pad;
};

class Analysis {
 public:
  explicit Analysis(Context& shared)
      : context(shared), running(shared.running), sites(shared.sites) {}

  void launch_begins() {}
  void launch_ends() {}
  void block_begins() {}
  void block_ends() {}
  void unwatched_blocks_ran() {}
  void thread_pauses(bool /*at_barrier*/) {}
  void warp_pauses() {}
  void barrier_opens() {}

  void lane_comes(hip_cpu::Lanes /*mask*/, bool /*narrow*/, std::uint64_t /*offers*/) {}
  void lanes_meet(const hip_cpu::Warp& /*warp*/, hip_cpu::Lanes /*lanes*/) {}
  void lanes_never_arrive(const hip_cpu::Warp& /*warp*/, unsigned /*lane*/,
                          hip_cpu::Lanes /*missing*/) {}
  void shuffle_reads(unsigned /*lane*/, bool /*present*/, std::uint64_t /*bits*/) {}

  // A kernel's access, just before it happens. A stray one lies in no usable region.
  void access(const Access& /*access*/) {}
  void stray_access(const Access& /*access*/) {}
  void misaligned_access(const Access& /*access*/, std::size_t /*alignment*/) {}
  void atomic_changed_memory() {}
  void fence(hip_cpu::Scope /*scope*/, bool /*acquires*/, bool /*releases*/) {}
  void thread_crashes() {}

  // These come only for a thread that has watched locals, or while garbage travels.
  void local_comes(Span /*room*/, const char* /*name*/) {}
  void local_declared(const Local& /*local*/) {}
  void local_access(Address /*instruction*/, Span /*bytes*/, Form /*form*/) {}
  void function_returns() {}
  // These come only for a thread that has signalled. `stack` holds all of the thread's state.
  void round_begins(Span /*stack*/) {}
  void loop_ends() {}

  // The host's own access to a region, and one side of a copy or fill that it asked for.
  void host_access(const Access& /*access*/) {}
  void transfer(const Access& /*access*/) {}

  void region_begins(Region& /*region*/) {}
  void region_ends(const Region& /*region*/) {}

 protected:
  Context& context;
  Running& running;
  Sites& sites;
};

}  // namespace checker
