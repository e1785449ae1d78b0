// A block's clock, and the times at which its barriers opened and its lanes synchronised.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <hip/core/lanes.hpp>

#include "context.hpp"

namespace checker {

using Clock = std::uint32_t;

class BlockClock {
 public:
  void block_begins(const hip_cpu::Model& model) {
    lane_bits_ = hip_cpu::first_of(model.lanes);
    now_ = phase_start_ = 0;
    whole_warps_.fill(0);
    lanes_.clear();
  }

  Clock tick() { return ++now_; }
  void barrier_opens() { phase_start_ = tick(); }

  void lanes_synchronise(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes, unsigned threads) {
    tick();
    if (lanes == warp.present) {
      whole_warps_[warp_of(warp.first_thread)] = now_;
      return;
    }
    lanes_.resize(threads);
    LaneClocks joined{};  // What any of them knew, they all know now.
    for (hip_cpu::Lanes left = lanes; left != 0; left &= left - 1) {
      const LaneClocks& own = lanes_[warp.first_thread + hip_cpu::first_of(left)];
      for (std::size_t i = 0; i < joined.size(); ++i) joined[i] = std::max(joined[i], own[i]);
      joined[hip_cpu::first_of(left)] = now_;
    }
    for (hip_cpu::Lanes left = lanes; left != 0; left &= left - 1) {
      lanes_[warp.first_thread + hip_cpu::first_of(left)] = joined;
    }
  }

  [[nodiscard]] unsigned warp_of(unsigned thread) const { return thread >> lane_bits_; }
  [[nodiscard]] Clock now() const { return now_; }
  [[nodiscard]] Clock phase_start() const { return phase_start_; }
  [[nodiscard]] Clock warp_start(unsigned thread) const { return whole_warps_[warp_of(thread)]; }

  // When `thread` last synchronised with `other`, another lane of its warp.
  [[nodiscard]] Clock last_met(unsigned thread, unsigned other) const {
    const Clock alone = lanes_.empty() ? 0 : lanes_[thread][other & ((1U << lane_bits_) - 1)];
    return std::max(warp_start(thread), alone);
  }

 private:
  using LaneClocks = std::array<Clock, hip_cpu::most_lanes>;

  unsigned lane_bits_ = 5;
  Clock now_ = 0, phase_start_ = 0;
  std::array<Clock, hip_cpu::most_threads / 32> whole_warps_{};
  std::vector<LaneClocks> lanes_;  // For each thread, once only part of a warp has synchronised.
};

}  // namespace checker
