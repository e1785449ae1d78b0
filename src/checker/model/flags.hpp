// The records behind a hand-off: what each change of a flag published, and what a thread has seen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <unordered_map>
#include <vector>

#include "block_clock.hpp"

namespace checker {

struct Flag;

// Some changes of a flag in a row, with what they published.
struct Sight {
  const Flag* flag;
  std::uint32_t first, changes;
  Serial block;  // If not 0, it tells only of that block's accesses.
};

// A long chain of hand-offs shares its older part, so that to pass it on stays cheap.
class Sights {
 public:
  void add(const Sight& sight) {
    const auto same = std::find_if(newest_.begin(), newest_.end(), [&](const Sight& own) {
      return own.flag == sight.flag && own.block == sight.block && own.first <= sight.changes + 1 &&
             sight.first <= own.changes + 1;
    });
    if (same == newest_.end()) return newest_.push_back(sight);
    same->first = std::min(same->first, sight.first);
    same->changes = std::max(same->changes, sight.changes);
  }
  void add(const Sights& more) {
    for (const Sight& sight : more.newest_) add(sight);
    for (const Older& part : more.older_) {
      if (std::count(older_.begin(), older_.end(), part) == 0) older_.push_back(part);
    }
    if (newest_.size() + older_.size() > most)
      older_ = {std::make_shared<Sights>(std::exchange(*this, {}))};
  }
  void clear() {
    newest_.clear();
    older_.clear();
  }

  template <typename Test>
  [[nodiscard]] bool any(Test test) const {
    if (older_.empty()) return std::any_of(newest_.begin(), newest_.end(), test);
    std::vector<const Sights*> parts{this};
    ++searches;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (std::any_of(parts[i]->newest_.begin(), parts[i]->newest_.end(), test)) return true;
      for (const Older& part : parts[i]->older_) {
        if (std::exchange(part->last_search_, searches) != searches) parts.push_back(part.get());
      }
    }
    return false;
  }

 private:
  using Older = std::shared_ptr<const Sights>;

  static constexpr std::size_t most = 48;
  static inline std::uint64_t searches = 0;
  std::vector<Sight> newest_;
  std::vector<Older> older_;
  mutable std::uint64_t last_search_ = 0;
};

struct Flag {
  // Whose accesses a release publishes: a thread's, by its number, or these.
  static constexpr unsigned any_in_warp = hip_cpu::most_threads;  // Plus the warp's number.
  static constexpr unsigned any_in_block = 2 * hip_cpu::most_threads;

  std::uint32_t changes = 0, first = 1;  // A reader learns of the changes from `first` on.
  Serial last_block = 0;                 // That changed it.
  // What those who changed it knew themselves: for every block, and for their own only.
  Sights passes_on;
  std::unordered_map<Serial, Sights> passes_on_in_block;

  // Earlier releases reach a reader only through read-modify-writes.
  void end_release_sequence() {
    first = changes + 1;
    passes_on.clear();
    if (!passes_on_in_block.empty()) passes_on_in_block = {};
  }

  // The latest change publishes the accesses of `who` before `clock`.
  void publish(Serial block, unsigned who, Clock clock, bool beyond_block) {
    if (clock == 0) return;
    std::vector<Release>& list = releases_[key(block, who)];
    const Release last = list.empty() ? Release{} : list.back();
    const Release next{changes, std::max(last.within_block, clock),
                       std::max(last.beyond_block, beyond_block ? clock : 0)};
    if (next.within_block > last.within_block || next.beyond_block > last.beyond_block ||
        last.change < first) {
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
    return release.change >= sight.first &&
           touch.clock < (sight.block != 0 ? release.within_block : release.beyond_block);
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
