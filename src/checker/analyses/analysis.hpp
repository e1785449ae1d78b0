// The events that an analysis can follow. It hides the ones it wants; all.hpp lists the analyses.
#pragma once

#include <cstddef>
#include <cstdint>

#include <hip/core/lanes.hpp>

#include "../model/context.hpp"

namespace checker {

class Analysis {
 public:
  explicit Analysis(Context& shared)
      : context(shared), running(shared.running), sites(shared.sites) {}

  void launch_begins() {}
  void launch_ends() {}
  void block_begins() {}
  void block_ends() {}
  // Another block runs for a while, or this one goes on. Notes on shared regions go with their
  // block.
  void block_swaps(Shelf& /*shelf*/) {}
  void unwatched_blocks_ran() {}
  void thread_pauses(bool /*at_barrier*/) {}
  void warp_pauses() {}
  void barrier_opens() {}

  void lane_comes(hip_cpu::Lanes /*mask*/, bool /*narrow*/) {}
  void lanes_meet(const hip_cpu::Warp& /*warp*/, hip_cpu::Lanes /*lanes*/) {}
  void lanes_never_arrive(const hip_cpu::Warp& /*warp*/, unsigned /*lane*/,
                          hip_cpu::Lanes /*missing*/) {}
  void shuffle_reads(unsigned /*lane*/, bool /*present*/) {}

  // A kernel's access to a region, just before it happens. It is within bounds.
  void access(const Access& /*access*/) {}
  void stray(const Access& /*access*/) {}  // One that is not, and so never happens.
  void atomic_changed_memory() {}
  void fence(hip_cpu::Scope /*scope*/, bool /*acquires*/, bool /*releases*/) {}

  // This comes only for a thread that has signalled.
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
