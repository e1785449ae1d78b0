// What --quick may spend, and what earlier launches of the same kernel, line and shape have cost.
// All is counted in steps, so that a run covers the same on any machine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "../model/running.hpp"

namespace checker {

// A pause costs as much as so many unwatched steps, and so does a step whose bounds are checked.
inline constexpr double steps_per_pause = 12, steps_per_skimmed_step = 12;

struct History {
  double cost = 0, spent = 0;  // In unwatched steps: of one launch, and of all that ran.
  Moment watched = 0, longest_block = 0;
  std::uint64_t launches = 0;
  bool waits = false;            // Its blocks wait for one another, which only watched ones can.
  bool follows_pointers = true;  // It may use memory that no argument points into.
  std::set<std::size_t> reads, writes;  // The words of the arguments through which it does.
  std::set<Region*> variables_read, variables_written;
  std::vector<Address> numbers;  // The last launch's arguments, with each pointer as its offset.
  std::vector<std::size_t> furthest;  // That each word has pointed into an allocation.
};

class Budget {
 public:
  struct Plan {
    bool looks_closely;  // Or else it glances at the first and the last block.
    Moment watched;      // Steps with every check.
    Moment longest;      // A block is cut short after so many.
    double most_cost;    // The other blocks run only if the launch costs no more.
  };

  History& history_of(const Running& running) {
    const hip_cpu::Launch& l = *running.launch;
    return all_[{l.kernel, running.launch_line.site, l.grid.x, l.grid.y, l.grid.z, l.block.x,
                 l.block.y, l.block.z, l.shared_bytes}];
  }

  // Each launch may have a share of what is left. Other numbers may lead down other paths, so those
  // repeats get more.
  Plan plan(const Running& running, History& history) const {
    const bool is_new = takes_last_piece(running, history) || history.launches == 0;
    const bool same = has_same_numbers(running, history);
    ++history.launches;
    const double most_cost = is_new ? std::max(unwatched_ / 2, 1e8)
                                    : std::min(unwatched_ / 2, (same ? 3e9 : 8e9) - history.spent);
    const bool has_share =
        history.watched < (same ? 4'000'000U : 40'000'000U) && history.cost <= most_cost;
    if (is_new || (has_share && watched_ > 0 && history.longest_block < watched_ / 12))
      return {true, std::max<Moment>(watched_ / 12, 100'000),
              std::max<Moment>(skimmed_ / 2, 10'000'000), most_cost};
    const Moment glance = std::max<Moment>(glances_ / 256, 5'000);
    return {false, glance, history.waits && history.cost <= most_cost ? skimmed_ : glance,
            most_cost};
  }

  void spend(History& history, const Plan& plan, Moment steps, bool ran) {
    const auto take = [](Moment& left, Moment wanted) { left -= std::min(left, wanted); };
    const Moment watched = std::min(steps, 6 * plan.watched);
    take(plan.looks_closely ? watched_ : glances_, watched);
    take(skimmed_, steps - watched);
    history.watched += steps;
    history.spent += ran ? history.cost : 0;
    unwatched_ -= ran ? std::min(unwatched_, history.cost) : 0;
  }

 private:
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

  static bool has_same_numbers(const Running& running, History& history) {
    std::vector<Address> numbers;
    for (const ArgumentWord& word : running.arguments)
      numbers.push_back(word.value - (word.region != nullptr ? word.region->span.start : 0));
    return std::exchange(history.numbers, numbers) == numbers;
  }

  using Key = std::tuple<const void*, Site, unsigned, unsigned, unsigned, unsigned, unsigned,
                         unsigned, std::size_t>;
  std::map<Key, History> all_;
  Moment watched_ = 300'000'000, glances_ = 200'000'000, skimmed_ = 1'600'000'000;
  double unwatched_ = 30e9;
};

}  // namespace checker
