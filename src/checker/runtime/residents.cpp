#include "residents.hpp"

#include <algorithm>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "run.hpp"

namespace checker {
namespace {

class Residents {
 public:
  Residents(Backlog& backlog, Turns& turns) : backlog_(backlog), so_far_(turns) {}

  hipError_t run_block(std::uint64_t number) {
    hipError_t status = begin(number);
    while (status == hipSuccess || status == hipErrorNotReady) {
      note_outcome(status);
      const bool runs_all = own.orders.order != Orders::Order::usual;
      if (all_.empty() && (backlog_.empty() || !runs_all)) return hipSuccess;
      status = next_turn();
    }
    all_.clear();
    running.resident = 1;
    return status;
  }

 private:
  struct Resident {
    unsigned slot;
    std::uint64_t number;
    Wait wait = Wait::none;
    Span polled = {};
    std::uint64_t value = 0, changes = 0;  // When it paused.
    bool woke_in_vain = false;  // As at a counter, where each block that arrives is news.
    std::optional<ParkedBlock> parked = {};

    [[nodiscard]] bool has_news() const {
      return wait <= Wait::turn ||
             (wait != Wait::grid && polled.bytes != 0 && value_at(polled) != value);
    }
  };
  using Place = std::list<Resident>::iterator;

  // The last of the list is the one that ran last.
  void note_outcome(hipError_t status) {
    Resident& last = all_.back();
    if (status == hipSuccess) {
      free_slots_.push_back(last.slot);
      all_.pop_back();
      return;
    }
    last.woke_in_vain = last.polled.bytes != 0 && last.polled.start == running.polled.start &&
                        running.wait > Wait::turn;
    last.wait = running.wait;
    last.polled = std::exchange(running.polled, {});
    last.value = last.polled.bytes != 0 ? value_at(last.polled) : 0;
    last.changes = running.changes;
  }

  hipError_t next_turn() {
    const bool has_room = !backlog_.empty() && all_.size() < capacity_;
    // Two blocks that keep each other busy may be waiting for a third.
    const bool is_fair_turn = ++turns_ % 256 == 0;
    if (has_room && (all_.size() < own.orders.company() || is_fair_turn))
      return begin(take_first(backlog_));
    std::vector<Place> ready;
    std::vector<std::uint64_t> numbers;
    for (auto one = all_.begin(); one != all_.end() && !is_fair_turn; ++one) {
      if (!one->has_news() || (one->woke_in_vain && all_.size() > own.orders.company())) continue;
      ready.push_back(one);
      numbers.push_back(one->number);
      if (own.orders.order == Orders::Order::usual) break;
    }
    if (!ready.empty()) return resume(ready[own.orders.choose(numbers)]);
    so_far_.any_waited = true;
    if (has_room) return begin(take_first(backlog_));
    const auto hopeful = std::find_if(all_.begin(), all_.end(), [&](const Resident& one) {
      return one.wait < Wait::stuck || (one.wait == Wait::stuck && one.changes != running.changes);
    });
    if (hopeful != all_.end()) return resume(hopeful);
    const auto at_barrier = [](const Resident& one) { return one.wait == Wait::grid; };
    if (all_.size() < running.blocks() || !std::all_of(all_.begin(), all_.end(), at_barrier))
      return report_deadlock();
    // For races, what follows a grid-wide barrier is like another launch.
    the<Races>().launch_ends();
    the<Races>().launch_begins();
    for (Resident& one : all_) one.wait = Wait::none;
    return resume(all_.begin());
  }

  hipError_t begin(std::uint64_t number) {
    park_last();
    if (free_slots_.empty()) free_slots_.push_back(static_cast<unsigned>(all_.size()));
    all_.push_back({free_slots_.back(), number});
    free_slots_.pop_back();
    running.resident = all_.size();
    if (so_far_.begun++ == 0) own.block.prepare(*running.launch);
    return begin_block(number, all_.back().slot);
  }

  hipError_t resume(Place place) {
    bring_back(place);
    if (place->wait == Wait::none) the<Races>().block_begins();
    if (++resumed_ % 1024 == 0 && free_bytes() < std::size_t{128} << 20) end_for_want_of_memory();
    return resume_block();
  }

  void bring_back(Place place) {
    running.resident = all_.size();
    if (!place->parked) return;
    park_last();
    unpark_block(*std::exchange(place->parked, std::nullopt));
    all_.splice(all_.end(), all_, place);
  }

  void park_last() {
    if (!all_.empty() && !all_.back().parked) park_block(all_.back().parked.emplace());
  }

  hipError_t report_deadlock() {
    constexpr std::size_t most_details = 6;
    std::vector<Place> places;
    for (auto one = all_.begin(); one != all_.end(); ++one) places.push_back(one);
    std::sort(places.begin(), places.end(), [](Place a, Place b) { return a->number < b->number; });
    Finding finding{{}, Kind::endless_wait, {}, ""};
    std::set<Line> told;
    bool in_lockstep = false;
    for (const Place place : places) {
      bring_back(place);
      running.wait = place->wait;
      in_lockstep |= running.lanes_held > 0;
      for (const Detail& detail : the<Waiting>().explain()) {
        if (told.size() < most_details && told.insert(detail.line).second)
          finding.details.push_back(detail);
      }
    }
    finding.line = std::exchange(finding.details.at(0).line, {});
    explain_cause(finding, in_lockstep);
    finding.stops_launch = true;
    own.context.report(finding);
    return hipErrorLaunchFailure;
  }

  void explain_cause(Finding& finding, bool in_lockstep) const {
    if (in_lockstep) {
      finding.details.emplace_back(
          "AMD's lanes run in lockstep, so none leaves this loop until all of its wavefront can");
      finding.remedy =
          "do the work and give back the lock inside the loop, or let one lane of each wavefront "
          "take it";
    } else if (!backlog_.empty()) {
      finding.details.emplace_back("this GPU holds " + counted(capacity_, "such block") +
                                   " at a time, and all of them wait, so block " +
                                   coordinates(backlog_.front().first, running.launch->grid) +
                                   " never begins");
      finding.remedy =
          "if they wait for a later block, launch no more blocks than fit, or use two launches";
    } else if (all_.size() < running.blocks()) {
      finding.details.emplace_back("every other block has ended, or waits too");
    }
  }

  Run& own = run();
  Running& running = own.running;
  Backlog& backlog_;
  Turns& so_far_;
  const std::uint64_t capacity_ = hip_cpu::capacity_for(*running.launch);
  std::list<Resident> all_;  // In the order in which they paused.
  std::vector<unsigned> free_slots_;
  std::uint64_t turns_ = 0, resumed_ = 0;
};

}  // namespace

hipError_t run_with_company(std::uint64_t block, Backlog& backlog, Turns& turns) {
  return Residents(backlog, turns).run_block(block);
}

}  // namespace checker
