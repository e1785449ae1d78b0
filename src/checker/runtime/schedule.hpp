// Runs one launch: all of it watched, or under --quick and --kernel only a part.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "residents.hpp"
#include "run.hpp"
#include "sampling.hpp"
#include "workers.hpp"

namespace checker {

class Schedule {
 public:
  hipError_t run_launch() {
    tell_all([](auto& analysis) { analysis.launch_begins(); });
    const bool wanted = is_wanted(running.kernel);
    own.kernel_matched |= wanted;
    own.allowance = {};
    if (own.settings.quick) {
      sample(wanted);
    } else if (wanted) {
      own.orders.launch_begins(true);
      watch_all();
    } else {
      run_rest(count_, running.hands_off || running.launch->cooperative);
    }
    tell_all([](auto& analysis) { analysis.launch_ends(); });
    for (const Finding& race : std::exchange(own.causes, {})) own.context.findings.add(race);
    own.orders.launch_ends();
    count_coverage();
    return error_;
  }

 private:
  static constexpr std::size_t most_records = std::size_t{96} << 20;

  void sample(bool wanted) {
    History& history = own.budget.history_of(running);
    plan_ = own.budget.plan(running, history);
    plan_.watched = wanted ? plan_.watched : 0;
    follows_pointers_ = history.follows_pointers;
    own.orders.launch_begins(wanted && plan_.looks_closely);
    const Moment start = running.moment;
    // A glance must not cut short a launch that is to run.
    const bool fits = history.longest_block < plan_.longest || history.cost > plan_.most_cost;
    if (plan_.looks_closely || fits) watch_some(history);
    if (history.cost <= plan_.most_cost) run_rest(count_, history.waits);
    left_out_ = error_ == hipSuccess && (abandoned_ || !backlog_.empty());
    if (abandoned_ && !stopped_in_doubt_ && history.launches == 1)
      own.context.findings.doubts.insert({running.launch_line, name_of(Kind::endless_wait)});
    own.budget.spend(history, plan_, running.moment - start, !left_out_);
    note_results(history);
  }

  // Watched blocks go first, while the records are whole. But blocks that hand data over keep their
  // order.
  void watch_some(History& history) {
    const Moment start = running.moment;
    const std::uint64_t pauses = own.pauses;
    const auto spent = [&] { return running.moment - start; };
    const auto watch_and_learn = [&](std::uint64_t block) {
      const Moment before = running.moment;
      watch(block);
      history.longest_block = std::max(history.longest_block, running.moment - before);
      if (history.launches == 1 || !abandoned_) learn(history, spent(), own.pauses - pauses);
    };
    watch_and_learn(take_first(backlog_));
    const std::set<std::uint64_t> ends = blocks_at_the_ends(running);
    const std::uint64_t room =
        plan_.looks_closely ? plan_.watched / std::max<Moment>(spent(), 1) : 0;
    while (room >= count_ && spent() < 3 * plan_.watched && !backlog_.empty() && goes_on())
      watch_and_learn(take_first(backlog_));
    for (const std::uint64_t block : with_more_blocks(ends, running.launch->grid, room)) {
      if (error_ != hipSuccess || (abandoned_ && plan_.looks_closely)) return;
      if (spent() > 6 * plan_.watched && ends.count(block) == 0) continue;
      if (running.hands_off && history.cost > plan_.most_cost) return;
      if (running.hands_off) run_rest(block, history.waits);
      if (error_ == hipSuccess && take(block)) watch_and_learn(block);
    }
  }

  // From the blocks that were watched so far.
  void learn(History& history, Moment steps, std::uint64_t pauses) {
    history.waits |= turns_.any_waited;
    const double each = (double(steps) + steps_per_pause * double(pauses)) / double(turns_.begun);
    history.cost = 1e5 + each * double(count_) * (history.waits ? steps_per_skimmed_step : 1);
    follows_pointers_ = false;
    for (Region* const region : running.regions) {
      const bool reads = region->read_in == running.launch_number,
                 writes = region->written_in == running.launch_number;
      bool is_argument = false;
      for (std::size_t i = 0; i < running.arguments.size(); ++i) {
        if (running.arguments[i].region != region) continue;
        is_argument = true;
        if (reads) history.reads.insert(i);
        if (writes) history.writes.insert(i);
      }
      if (region->shared() || is_argument) continue;
      follows_pointers_ |= !region->variable;
      if (reads) history.variables_read.insert(region);
      if (writes) history.variables_written.insert(region);
    }
    history.follows_pointers = follows_pointers_;
  }

  [[nodiscard]] bool goes_on() const { return error_ == hipSuccess && !abandoned_; }

  bool take(std::uint64_t block) {
    const auto found = std::find_if(backlog_.begin(), backlog_.end(), [&](Blocks some) {
      return some.first <= block && block < some.end;
    });
    if (found == backlog_.end()) return false;
    const Blocks some = *found;
    auto place = backlog_.erase(found);
    for (const Blocks part : {Blocks{block + 1, some.end}, Blocks{some.first, block}}) {
      if (part.first < part.end) place = backlog_.insert(place, part);
    }
    return true;
  }

  void watch_all() {
    while (!backlog_.empty() && goes_on()) watch(take_first(backlog_));
  }

  void watch(std::uint64_t block, bool only_bounds = false) {
    if (own.settings.quick) {
      if (own.context.records.bytes > most_records) own.context.shadows.drop_all();
      own.allowance = {running.moment + plan_.watched / 2, running.moment + 2 * plan_.watched,
                       running.moment + plan_.longest};
      own.alarm = std::min(own.alarm, own.allowance.ends_at);
    }
    own.skim = only_bounds || plan_.watched == 0 ? Skim::everything : Skim::nothing;
    const std::uint64_t before = turns_.begun;
    error_ = run_with_company(block, backlog_, turns_);
    if (own.orders.order != Orders::Order::usual || running.failed_thread) {
      tell_all([](auto& analysis) { analysis.launch_ends(); });
      Clone::end();
    }
    if (std::exchange(own.skim, Skim::nothing) != Skim::nothing) {
      own.coverage.blocks_skimmed += turns_.begun - before;
      tell_all([](auto& analysis) { analysis.unwatched_blocks_ran(); });
    }
    // A stop that left-out work may have caused is not the program's failure.
    if (error_ == hipErrorLaunchTimeOut ||
        (error_ != hipSuccess && own.context.findings.all.size() == findings_before_ &&
         !own.context.doubtful_sites.empty())) {
      abandoned_ = true;
      stopped_in_doubt_ = error_ != hipErrorLaunchTimeOut;
      error_ = hipSuccess;
    }
  }

  // The backlog's blocks before `end`. One that crashes, or waits in vain, is run again, watched.
  void run_rest(std::uint64_t end, bool must_wait) {
    while (!backlog_.empty() && backlog_.front().first < end && goes_on()) {
      if (must_wait) {
        watch(take_first(backlog_), true);
        continue;
      }
      excuse_unseen_stores();
      if (turns_.begun == 0) own.context.streams.next_serial();
      const Unwatched outcome = run_unwatched(backlog_, end);
      ran_ += outcome.ended;
      tell_all([](auto& analysis) { analysis.unwatched_blocks_ran(); });
      if (turns_.begun == 0 && !outcome.failed.empty()) the<Races>().launch_begins();
      for (const std::uint64_t block : outcome.failed) {
        if (goes_on()) watch(block);
      }
    }
  }

  void excuse_unseen_stores() {
    if (follows_pointers_) work_failed();
    for (const ArgumentWord& word : running.arguments) {
      if (word.region != nullptr) word.region->written = true;
    }
  }

  // What a launch may have written is stale, if some of it was left out or it read what is stale.
  void note_results(const History& history) {
    std::vector<Region*> inputs(history.variables_read.begin(), history.variables_read.end());
    std::vector<Region*> outputs(history.variables_written.begin(),
                                 history.variables_written.end());
    for (std::size_t i = 0; i < running.arguments.size(); ++i) {
      if (running.arguments[i].region == nullptr) continue;
      const bool reads = history.reads.count(i) > 0;
      if (reads || history.writes.count(i) == 0) inputs.push_back(running.arguments[i].region);
      if (!reads || history.writes.count(i) > 0) outputs.push_back(running.arguments[i].region);
    }
    const bool all_followed = ran_ == 0 && own.context.doubtful_sites.empty();
    const auto is_stale = [](const Region* region) { return region->stale; };
    if (!left_out_ && (all_followed || std::none_of(inputs.begin(), inputs.end(), is_stale)))
      return;
    if (turns_.begun + ran_ == 0) own.context.streams.next_serial();
    excuse_unseen_stores();
    for (Region* const region : outputs) region->stale = true;
    for (Region& region : own.context.regions.all) {
      if (!follows_pointers_) break;
      region.stale |= region.kind >= Region::Kind::device;
    }
  }

  // The rest of a launch that a finding has stopped is not the checker's choice.
  void count_coverage() const {
    Coverage& coverage = own.coverage;
    const bool is_repeat_left_out = left_out_ && !plan_.looks_closely;
    ++(is_repeat_left_out ? coverage.launches.left_out
       : turns_.begun > 0 ? coverage.launches.watched
                          : coverage.launches.run);
    coverage.launches_cut_short += left_out_ && !is_repeat_left_out ? 1 : 0;
    coverage.blocks.watched += turns_.begun;
    coverage.blocks.run += ran_;
    if (left_out_) coverage.blocks.left_out += count_ - std::min(count_, turns_.begun + ran_);
  }

  Run& own = run();
  Running& running = own.running;
  const std::uint64_t count_ = running.blocks();
  const std::size_t findings_before_ = own.context.findings.all.size();
  Backlog backlog_{{0, count_}};
  Turns turns_;
  Budget::Plan plan_{true, 1, 0, 0};
  std::uint64_t ran_ = 0;
  hipError_t error_ = hipSuccess;
  bool left_out_ = false, abandoned_ = false, stopped_in_doubt_ = false, follows_pointers_ = true;
};

}  // namespace checker
