// Which earlier accesses of its own block a thread is sure to come after, by barrier or __syncwarp.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "touch.hpp"

namespace checker {

class BlockOrder {
 public:
  using Clock = std::uint32_t;

  void block_begins() {
    now_ = phase_start_ = 0;
    last_barrier_ = Sites::root;
    whole_warps_.fill(0);
    lanes_.clear();
  }

  Clock tick() { return ++now_; }

  void barrier_opens() {
    phase_start_ = tick();
    last_barrier_ = running.threads[0].site();
  }

  void lanes_synchronise(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    tick();
    if (lanes == warp.present) {
      whole_warps_[warp_of(warp.first_thread)] = now_;
      return;
    }
    lanes_.resize(running.thread_count);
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

  [[nodiscard]] bool covers(const Touch& touch) const {
    if (touch.clock < phase_start_ || touch.thread == running.number) return true;
    if (now_ == phase_start_ || warp_of(touch.thread) != warp_of(running.number)) return false;
    return touch.clock < warp_start() ||
           (!lanes_.empty() &&
            touch.clock < lanes_[running.number][touch.thread % settings.model.lanes]);
  }

  static unsigned warp_of(unsigned thread) { return thread / settings.model.lanes; }

  [[nodiscard]] Clock now() const { return now_; }
  [[nodiscard]] Clock phase_start() const { return phase_start_; }
  [[nodiscard]] Clock warp_start() const { return whole_warps_[warp_of(running.number)]; }
  [[nodiscard]] Site last_barrier() const { return last_barrier_; }

 private:
  using LaneClocks = std::array<Clock, hip_cpu::most_lanes>;

  Clock now_ = 0, phase_start_ = 0;
  Site last_barrier_ = Sites::root;
  std::array<Clock, hip_cpu::most_threads / 32> whole_warps_{};
  std::vector<LaneClocks> lanes_;  // For each thread, once only part of a warp has synchronised.
};

}  // namespace checker
