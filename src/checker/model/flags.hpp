// The records behind a hand-off: what each change of a flag published, and what a thread has seen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "block_clock.hpp"

namespace checker {

struct Flag;

// Counts the changes of all flags.
using ReleaseTime = std::uint32_t;

// Some changes of a flag in a row, with what they published.
struct Sight {
  const Flag* flag;
  std::uint32_t first, changes;
  Serial block;      // If not 0, it tells only of that block's accesses.
  ReleaseTime time;  // Of the last of them.

  bool operator<(const Sight& other) const {
    return std::tie(flag, block, first) < std::tie(other.flag, other.block, other.first);
  }
};

// A long chain of hand-offs shares its older part, so that to pass it on stays cheap.
class Sights {
 public:
  void add(const Sight& sight) { add(&sight, &sight + 1); }
  void add(const Sights& more) {
    add(more.newest_.data(), more.newest_.data() + more.newest_.size());
    for (const Older& part : more.older_) {
      if (std::count(older_.begin(), older_.end(), part) == 0) older_.push_back(part);
    }
    latest_ = std::max(latest_, more.latest_);
    if (newest_.size() + 8 * older_.size() <= most) return;
    const Older all = std::make_shared<Sights>(std::exchange(*this, {}));
    older_ = {all};
    latest_ = all->latest_;
  }
  void clear() {
    newest_.clear();
    older_.clear();
    latest_ = 0;
  }

  // Of those from that time on.
  template <typename Test>
  [[nodiscard]] bool any(ReleaseTime since, Test test) const {
    if (latest_ < since) return false;
    std::vector<const Sights*> parts{this};
    ++searches;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (const Sight& sight : parts[i]->newest_) {
        if (sight.time >= since && test(sight)) return true;
      }
      for (const Older& part : parts[i]->older_) {
        if (part->latest_ >= since && std::exchange(part->last_search_, searches) != searches)
          parts.push_back(part.get());
      }
    }
    return false;
  }

 private:
  using Older = std::shared_ptr<const Sights>;

  void add(const Sight* first, const Sight* end) {
    if (first == end) return;
    std::vector<Sight> both;
    both.reserve(newest_.size() + (end - first));
    std::merge(newest_.begin(), newest_.end(), first, end, std::back_inserter(both));
    newest_.clear();
    for (const Sight& sight : both) {
      Sight* const last = newest_.empty() ? nullptr : &newest_.back();
      if (last == nullptr || last->flag != sight.flag || last->block != sight.block ||
          last->changes + 1 < sight.first) {
        newest_.push_back(sight);
      } else if (last->changes < sight.changes) {
        *last = {last->flag, last->first, sight.changes, last->block, sight.time};
      }
      latest_ = std::max(latest_, sight.time);
    }
  }

  static constexpr std::size_t most = 160;
  static inline std::uint64_t searches = 0;
  std::vector<Sight> newest_;  // In order.
  std::vector<Older> older_;
  ReleaseTime latest_ = 0;
  mutable std::uint64_t last_search_ = 0;
};

inline std::uint64_t release_key(Serial block, unsigned who) {
  return std::uint64_t{block} << 32 | who;
}

// When any flag first published an access. No older sight can tell of it.
class FirstReleases {
 public:
  void add(Serial block, unsigned who, Clock clock, ReleaseTime time) {
    if (clock == 0) return;
    auto& list = all_[release_key(block, who)];
    if (list.empty() || list.back().first < clock) list.emplace_back(clock, time);
  }

  [[nodiscard]] ReleaseTime of(const Touch& touch, unsigned who) const {
    const auto found = all_.find(release_key(touch.serial, who));
    if (found == all_.end()) return never;
    const auto first = std::upper_bound(found->second.begin(), found->second.end(),
                                        std::pair(Clock{touch.clock}, never));
    return first != found->second.end() ? first->second : never;
  }

 private:
  static constexpr ReleaseTime never = ~ReleaseTime{0};
  std::unordered_map<std::uint64_t, std::vector<std::pair<Clock, ReleaseTime>>> all_;
};

struct Flag {
  // Whose accesses a release publishes: a thread's, by its number, or these.
  static constexpr unsigned any_in_warp = hip_cpu::most_threads;  // Plus the warp's number.
  static constexpr unsigned any_in_block = 2 * hip_cpu::most_threads;

  std::uint32_t changes = 0, first = 1;  // A reader learns of the changes from `first` on.
  ReleaseTime time = 0;                  // Of the last.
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
    std::vector<Release>& list = releases_[release_key(block, who)];
    const Release last = list.empty() ? Release{} : list.back();
    const Release next{changes, std::max(last.within_block, clock),
                       std::max(last.beyond_block, beyond_block ? clock : 0)};
    if (next.within_block > last.within_block || next.beyond_block > last.beyond_block ||
        last.change < first) {
      list.push_back(next);
    }
  }

  [[nodiscard]] bool published(const Touch& touch, unsigned who, const Sight& sight) const {
    const auto found = releases_.find(release_key(touch.serial, who));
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

  std::unordered_map<std::uint64_t, std::vector<Release>> releases_;
};

}  // namespace checker
