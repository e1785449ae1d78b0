// The records behind a hand-off: what each change of a flag published, and what a thread has seen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <unordered_map>
#include <vector>

#include "block_clock.hpp"

namespace checker {

struct Flag;

// A flag as it was after so many changes.
struct Sight {
  const Flag* flag;
  std::uint32_t changes;
  Serial block;  // If not 0, it tells only of that block's accesses.
};

class Sights {
 public:
  void add(const Sight& sight) {
    const auto same = std::find_if(all_.begin(), all_.end(), [&](const Sight& own) {
      return own.flag == sight.flag && own.block == sight.block;
    });
    if (same != all_.end()) {
      same->changes = std::max(same->changes, sight.changes);
      return;
    }
    if (all_.size() == most) all_.erase(all_.begin());
    all_.push_back(sight);
  }
  void add(const Sights& more) {
    for (const Sight& sight : more.all_) add(sight);
  }
  void clear() { all_.clear(); }

  template <typename Test>
  [[nodiscard]] bool any(Test test) const {
    return std::any_of(all_.begin(), all_.end(), test);
  }

 private:
  static constexpr std::size_t most = 64;  // Forgetting older ones can only raise an alarm.
  std::vector<Sight> all_;
};

struct Flag {
  // Whose accesses a release publishes: a thread's, by its number, or these.
  static constexpr unsigned any_in_warp = hip_cpu::most_threads;  // Plus the warp's number.
  static constexpr unsigned any_in_block = 2 * hip_cpu::most_threads;

  std::uint32_t changes = 0;
  Serial last_block = 0;  // That changed it.
  // What those who changed it knew themselves: for every block, and for `last_block` only.
  Sights passes_on, passes_on_in_block;

  // The latest change publishes the accesses of `who` before `clock`.
  void publish(Serial block, unsigned who, Clock clock, bool beyond_block) {
    if (clock == 0) return;
    std::vector<Release>& list = releases_[key(block, who)];
    const Release last = list.empty() ? Release{} : list.back();
    const Release next{changes, std::max(last.within_block, clock),
                       std::max(last.beyond_block, beyond_block ? clock : 0)};
    if (next.within_block > last.within_block || next.beyond_block > last.beyond_block) {
      list.push_back(next);
    }
  }

  [[nodiscard]] bool published(const Touch& touch, unsigned who, const Sight& sight) const {
    const auto found = releases_.find(key(touch.serial, who));
    if (found == releases_.end() || (sight.block != 0 && sight.block != touch.serial)) return false;
    const std::vector<Release>& list = found->second;
    const auto later = std::partition_point(
        list.begin(), list.end(), [&](const Release& one) { return one.change <= sight.changes; });
    if (later == list.begin()) return false;
    const Release& release = *std::prev(later);
    return touch.clock < (sight.block != 0 ? release.within_block : release.beyond_block);
  }

 private:
  struct Release {
    std::uint32_t change;
    Clock within_block, beyond_block;
  };

  static std::uint64_t key(Serial block, unsigned who) { return std::uint64_t{block} << 32 | who; }

  std::unordered_map<std::uint64_t, std::vector<Release>> releases_;
};

}  // namespace checker
