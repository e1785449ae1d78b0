// Order by hand-off: one thread fences and then changes a flag, and another sees the flag.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <unordered_map>
#include <vector>

#include "block.hpp"

namespace checker {

class HandOffs {
 public:
  void launch_begins() {
    if (!flags_.empty()) flags_ = {};
  }
  void block_begins() {
    threads_.clear();
    block_knows_.clear();
    block_fence_ = {};
    unfenced_.assign(running.thread_count, 0);
  }

  void stored() { unfenced_[running.number] = 1; }

  void fence(hip_cpu::Scope scope, BlockOrder& order) {
    own().fence = {order.tick(), order.warp_start(), order.phase_start(), scope};
    if (scope == hip_cpu::Scope::device) unfenced_[running.number] = 0;
  }
  [[nodiscard]] bool fenced() const {
    return !threads_.empty() && threads_[running.number].fence.thread != 0;
  }

  // Threads may each fence their own stores, and leave it to one of them to raise the flag.
  void barrier_opens(const BlockOrder& order) {
    bool any_fenced = false;
    for (ThreadState& thread : threads_) {
      join(block_knows_, thread.knows);
      thread.knows.clear();
      any_fenced |= thread.fence.thread != 0 && thread.fence.scope == hip_cpu::Scope::device;
    }
    if (any_fenced && std::count(unfenced_.begin(), unfenced_.end(), 1) == 0) {
      block_fence_.block = order.phase_start();
    }
  }

  void lanes_synchronise(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    Knowledge joined;
    for (int pass = 0; pass < 2 && !threads_.empty(); ++pass) {
      for (hip_cpu::Lanes left = lanes; left != 0; left &= left - 1) {
        Knowledge& knows = threads_[warp.first_thread + hip_cpu::first_of(left)].knows;
        join(joined, knows);
        knows = joined;
      }
    }
  }

  void acquire(Address address) {
    const auto found = flags_.empty() ? flags_.end() : flags_.find(address);
    if (found == flags_.end()) return;
    join(own().knows, found->second.passes_on);
    join(own().knows, {{&found->second, found->second.changes}});
  }

  void release(Address address, Serial serial) {
    if (!fenced() && block_fence_.block == 0) return;
    Flag& flag = flags_[address];
    ++flag.changes;
    join(flag.passes_on, block_knows_);
    join(flag.passes_on, own().knows);
    const Fence& fence = own().fence;
    flag.add(key(serial, running.number), fence.thread, fence.scope);
    flag.add(key(serial, any_in_warp + BlockOrder::warp_of(running.number)), fence.warp,
             fence.scope);
    flag.add(key(serial, any_in_block), fence.block, fence.scope);
    flag.add(key(serial, any_in_block), block_fence_.block, hip_cpu::Scope::device);
  }

  [[nodiscard]] bool covers(const Touch& touch, bool same_block) const {
    return any_known([&](const Seen& seen) {
      for (const unsigned who : {unsigned{touch.thread},
                                 any_in_warp + BlockOrder::warp_of(touch.thread), any_in_block}) {
        if (seen.flag->covers(key(touch.serial, who), seen.changes, touch, same_block)) return true;
      }
      return false;
    });
  }

  // Having seen a flag, a thread comes after the atomics that raised it, and may reset it.
  [[nodiscard]] bool has_seen(Address address) const {
    const auto found = flags_.find(address);
    return found != flags_.end() && any_known([&](const Seen& seen) {
             return seen.flag == &found->second && seen.changes + 1 >= seen.flag->changes;
           });
  }

 private:
  using Clock = BlockOrder::Clock;
  struct Flag;
  struct Seen {
    const Flag* flag;
    std::uint32_t changes;
  };
  using Knowledge = std::vector<Seen>;

  struct Fence {  // It publishes accesses before these clocks.
    Clock thread = 0, warp = 0, block = 0;
    hip_cpu::Scope scope = hip_cpu::Scope::device;
  };
  struct ThreadState {
    Fence fence;
    Knowledge knows;
  };
  struct Release {
    std::uint32_t change;
    Clock within_block, beyond_block;
  };

  struct Flag {
    std::uint32_t changes = 0;
    std::unordered_map<std::uint64_t, std::vector<Release>> releases;
    Knowledge passes_on;  // What those who changed it had seen themselves.

    void add(std::uint64_t whose, Clock clock, hip_cpu::Scope scope) {
      if (clock == 0) return;
      std::vector<Release>& list = releases[whose];
      const Release last = list.empty() ? Release{} : list.back();
      const Release next{changes, std::max(last.within_block, clock),
                         std::max(last.beyond_block, scope == hip_cpu::Scope::device ? clock : 0)};
      if (next.within_block > last.within_block || next.beyond_block > last.beyond_block) {
        list.push_back(next);
      }
    }

    [[nodiscard]] bool covers(std::uint64_t whose, std::uint32_t seen, const Touch& touch,
                              bool same_block) const {
      const auto found = releases.find(whose);
      if (found == releases.end()) return false;
      const std::vector<Release>& list = found->second;
      const auto later = std::partition_point(list.begin(), list.end(),
                                              [&](const Release& r) { return r.change <= seen; });
      if (later == list.begin()) return false;
      return touch.clock <
             (same_block ? std::prev(later)->within_block : std::prev(later)->beyond_block);
    }
  };

  static constexpr unsigned any_in_warp = hip_cpu::most_threads;
  static constexpr unsigned any_in_block = 2 * hip_cpu::most_threads;
  static constexpr std::size_t most_flags = 32;  // Forgetting older ones can only raise an alarm.

  static std::uint64_t key(Serial serial, unsigned who) {
    return std::uint64_t{serial} << 32 | who;
  }

  static void join(Knowledge& knows, const Knowledge& more) {
    for (const Seen& seen : more) {
      const auto same = std::find_if(knows.begin(), knows.end(),
                                     [&](const Seen& s) { return s.flag == seen.flag; });
      if (same == knows.end()) {
        knows.push_back(seen);
      } else {
        same->changes = std::max(same->changes, seen.changes);
      }
    }
    if (knows.size() > most_flags) knows.erase(knows.begin(), knows.end() - most_flags);
  }

  template <typename Test>
  [[nodiscard]] bool any_known(Test test) const {
    if (threads_.empty()) return false;
    const Knowledge& knows = threads_[running.number].knows;
    return std::any_of(knows.begin(), knows.end(), test) ||
           std::any_of(block_knows_.begin(), block_knows_.end(), test);
  }

  ThreadState& own() {
    threads_.resize(running.thread_count);
    return threads_[running.number];
  }

  std::unordered_map<Address, Flag> flags_;
  std::vector<ThreadState> threads_;  // Empty until the block fences or sees a flag.
  std::vector<char> unfenced_;        // Whether each thread has stored since its last fence.
  Knowledge block_knows_;
  Fence block_fence_;
};

}  // namespace checker
