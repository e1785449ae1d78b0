// The records behind a lock: when each holder took it, fenced, and gave it back. A lock is a place
// that threads swap from one and the same value, and then change again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <tuple>
#include <vector>

#include "block_clock.hpp"

namespace checker {

class Locks {
 public:
  void launch_begins() { past_.clear(); }
  void block_begins(Serial serial) {
    serial_ = serial;
    held_.clear();
  }

  void block_swaps(Shelf& shelf) { shelf.swap(serial_, held_); }

  [[nodiscard]] bool holds(unsigned thread, Address lock) const {
    return thread < held_.size() && held_[thread].lock == lock;
  }

  void take(unsigned thread, Address lock, std::uint64_t free_value, Clock now) {
    held_.resize(std::max<std::size_t>(held_.size(), thread + 1));
    held_[thread] = {lock, free_value, now};
  }

  void acquire(unsigned thread, bool wide, BlockClock& clock) {
    if (thread >= held_.size() || held_[thread].lock == 0) return;
    Hold& hold = held_[thread];
    if (hold.fenced == never) hold.fenced = clock.tick();
    if (hold.fenced_wide == never && wide) hold.fenced_wide = clock.tick();
  }
  void all_acquire(BlockClock& clock) {
    for (unsigned thread = 0; thread < held_.size(); ++thread) acquire(thread, true, clock);
  }

  // Only a holder that released anything is worth a record.
  void give_back(unsigned thread, bool released, BlockClock& clock) {
    acquire(thread, true, clock);
    if (released) past_[{serial_, thread, held_[thread].taken}] = held_[thread];
    held_[thread] = {};
  }

  // Whether `earlier` was made under the lock that `thread` holds now, but before a fence.
  [[nodiscard]] bool held_unfenced(const Touch& earlier, unsigned thread) const {
    const auto after = past_.upper_bound({earlier.serial, earlier.thread, earlier.clock});
    if (after == past_.begin()) return false;
    const auto& [key, hold] = *std::prev(after);
    return key == Key{earlier.serial, earlier.thread, hold.taken} && holds(thread, hold.lock) &&
           held_[thread].free_value == hold.free_value &&
           earlier.clock < (earlier.serial == serial_ ? hold.fenced : hold.fenced_wide);
  }

 private:
  static constexpr Clock never = ~Clock{0};

  struct Hold {
    Address lock = 0;
    std::uint64_t free_value = 0;
    Clock taken = 0, fenced = never, fenced_wide = never;
  };
  using Key = std::tuple<Serial, unsigned, Clock>;

  Serial serial_ = 0;
  std::vector<Hold> held_;  // Each thread's latest.
  std::map<Key, Hold> past_;
};

}  // namespace checker
