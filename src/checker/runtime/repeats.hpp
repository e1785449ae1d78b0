// For --quick: what earlier launches of the same kernel, line and shape cost and did, so that a
// repeat can be run unwatched, replayed from the last one's results, or left out.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "../model/running.hpp"

namespace checker {

// A region that a launch may use: one that an argument points into, or one that it was seen to use.
struct Use {
  Region* region;
  std::size_t word;  // Of the arguments, or beyond them.
  bool may_write, reads = false, writes = false;
  std::uint64_t version = 0;  // After the launch.
  std::vector<char> before = {}, after = {};
};

struct History {
  double nanoseconds = 0;  // What one launch costs unwatched, by a count of its steps.
  double spent = 0;
  Moment watched = 0;
  bool follows_pointers = true;         // It may use memory that no argument points into.
  std::vector<ArgumentWord> arguments;  // Of the last launch that ran.
  std::vector<Use> uses;
  std::vector<std::size_t> furthest;  // That each word has pointed into an allocation.
  bool replayable = false;
};

class Repeats {
 public:
  enum class Plan { watch, run, replayed, leave_out };

  History& history_of(const Running& running) {
    const hip_cpu::Launch& l = *running.launch;
    return all_[{l.kernel, running.launch_line.site, l.grid.x, l.grid.y, l.grid.z, l.block.x,
                 l.block.y, l.block.z, l.shared_bytes}];
  }

  // The regions of this launch, with what the last one like it did to each.
  static std::vector<Use> uses_of(const Running& running, const History& history) {
    std::vector<Use> uses;
    for (std::size_t i = 0; i < running.arguments.size(); ++i) {
      const ArgumentWord& word = running.arguments[i];
      if (word.region != nullptr) uses.push_back({word.region, i, true});
    }
    for (const Use& old : history.uses) {
      const auto same = std::find_if(uses.begin(), uses.end(),
                                     [&](const Use& use) { return use.word == old.word; });
      if (old.word == beyond && old.region->usable.bytes > 0) {
        uses.push_back({old.region, beyond, old.writes, old.reads, old.writes});
      } else if (same != uses.end() && old.word != beyond) {
        same->reads = old.reads;
        same->writes = old.writes;
      }
    }
    return uses;
  }

  // Other numbers may lead down other paths, so those repeats get more time.
  Plan plan(const Running& running, History& history, const std::vector<Use>& uses) const {
    if (takes_last_piece(running, history) || history.spent == 0) return Plan::watch;
    const bool same = same_numbers(running.arguments, history.arguments);
    const bool too_dear =
        history.spent + history.nanoseconds > (same ? 4e9 : 12e9) || spent_ > 40e9;
    if ((too_dear || history.nanoseconds > 2e7) && same && replay(history, uses))
      return Plan::replayed;
    if (too_dear) return Plan::leave_out;
    return history.watched < (same ? 4'000'000U : 40'000'000U) && watched < most_watched
               ? Plan::watch
               : Plan::run;
  }

  // Only small regions are copied, and only for a launch that is worth replaying.
  static void before_running(const Running& running, const History& history,
                             std::vector<Use>& uses) {
    if (history.nanoseconds < 2e7 && history.spent < 1e9 &&
        running.blocks() * running.thread_count < 1U << 18) {
      return;
    }
    std::size_t room = std::size_t{8} << 20;
    for (Use& use : uses) {
      if (use.region->span.bytes > room) continue;
      room -= use.region->span.bytes;
      use.before = contents(*use.region);
    }
  }

  void after_running(const Running& running, History& history, std::vector<Use> uses, bool exact) {
    for (Use& use : uses) {
      use.version = use.region->version;
      if (!use.before.empty() && use.region->usable.bytes > 0) use.after = contents(*use.region);
    }
    history.arguments = running.arguments;
    history.uses = std::move(uses);
    history.replayable = exact && !history.follows_pointers;
    history.spent += history.nanoseconds;
    spent_ += history.nanoseconds;
    // Only the latest few keep their copies.
    latest_.erase(std::remove(latest_.begin(), latest_.end(), &history), latest_.end());
    latest_.push_back(&history);
    if (latest_.size() <= 4) return;
    for (Use& use : latest_.front()->uses) use.before = use.after = std::vector<char>();
    latest_.pop_front();
  }

  static constexpr std::size_t beyond = ~std::size_t{0};
  static constexpr Moment most_watched = 400'000'000;
  Moment watched = 0;

 private:
  static std::vector<char> contents(const Region& region) {
    return {pointer_to(region.span.start), pointer_to(region.span.end())};
  }

  // A program may go through an allocation piece by piece, and overrun it in the last launch only.
  static bool takes_last_piece(const Running& running, History& history) {
    bool is_last = false;
    history.furthest.resize(running.arguments.size());
    for (std::size_t i = 0; i < running.arguments.size(); ++i) {
      const ArgumentWord& word = running.arguments[i];
      if (word.region == nullptr || !word.region->span.holds(word.value)) continue;
      const std::size_t offset = word.value - word.region->span.start;
      if (offset <= history.furthest[i]) continue;
      const std::size_t step = offset - std::exchange(history.furthest[i], offset);
      is_last |= word.region->span.bytes - offset <= step;
    }
    return is_last;
  }

  // A pointer counts by its offset, since repeats often get a fresh allocation.
  static bool same_numbers(const std::vector<ArgumentWord>& a, const std::vector<ArgumentWord>& b) {
    const auto number = [](const ArgumentWord& word) {
      return word.value - (word.region != nullptr ? word.region->span.start : 0);
    };
    return std::equal(
        a.begin(), a.end(), b.begin(), b.end(), [&](const ArgumentWord& x, const ArgumentWord& y) {
          return (x.region == nullptr) == (y.region == nullptr) && number(x) == number(y);
        });
  }

  // The same input gives the same output. A region is the same input if it holds the same bytes, or
  // if nothing has changed it since a launch that did not both read and write it.
  static bool replay(const History& history, const std::vector<Use>& uses) {
    const auto holds_input = [](const Use& old, const Region& now) {
      return old.after.size() == now.span.bytes &&
             std::memcmp(old.before.data(), pointer_to(now.span.start), now.span.bytes) == 0;
    };
    const auto fits = [&](const Use& old, const Use& now) {
      const bool untouched = old.region == now.region && old.version == now.region->version;
      return !now.region->stale && now.region->usable.bytes > 0 &&
             ((untouched && !(old.reads && old.writes)) || holds_input(old, *now.region));
    };
    if (!history.replayable ||
        !std::equal(history.uses.begin(), history.uses.end(), uses.begin(), uses.end(), fits)) {
      return false;
    }
    for (std::size_t i = 0; i < uses.size(); ++i) {
      const Use& old = history.uses[i];
      if (!holds_input(old, *uses[i].region) || old.before == old.after) continue;
      std::memcpy(pointer_to(uses[i].region->span.start), old.after.data(), old.after.size());
      ++uses[i].region->version;
    }
    return true;
  }

  using Key = std::tuple<const void*, Site, unsigned, unsigned, unsigned, unsigned, unsigned,
                         unsigned, std::size_t>;
  std::map<Key, History> all_;
  std::deque<History*> latest_;
  double spent_ = 0;
};

}  // namespace checker
