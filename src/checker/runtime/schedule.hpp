// Runs one launch: all of it watched, or under --quick and --kernel only a part.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "run.hpp"
#include "sampling.hpp"
#include "workers.hpp"

namespace checker {

class Schedule {
 public:
  explicit Schedule(const hip_cpu::Launch& launch) : launch_(launch) {}

  hipError_t run_launch() {
    tell_all([](auto& analysis) { analysis.launch_begins(); });
    if (own.settings.samples()) {
      sample();
    } else {
      for (std::uint64_t block = 0; block < count_ && error_ == hipSuccess; ++block) watch(block);
    }
    tell_all([](auto& analysis) { analysis.launch_ends(); });
    Coverage& coverage = own.coverage;
    ++(watched_ > 0 ? coverage.launches.watched
       : left_out_  ? coverage.launches.left_out
                    : coverage.launches.run);
    coverage.blocks.watched += watched_;
    coverage.blocks.run += ran_;
    // The rest of a launch that a finding has stopped is not the checker's choice.
    if (left_out_ || cut_short_)
      coverage.blocks.left_out += count_ - std::min(count_, watched_ + ran_);
    coverage.launches_cut_short += cut_short_ ? 1 : 0;
    return error_;
  }

 private:
  using Plan = Repeats::Plan;

  // The whole run aims at this many seconds. Each launch may have a share of what is left.
  static constexpr double seconds_in_all = 45;
  static constexpr std::size_t most_records = std::size_t{96} << 20;

  void sample() {
    History& history = own.repeats.history_of(running);
    uses_ = Repeats::uses_of(running, history);
    const bool wanted = is_wanted(running.kernel);
    own.kernel_matched |= wanted;
    const Plan plan = own.settings.quick ? own.repeats.plan(running, history, uses_) : Plan::watch;
    follows_pointers_ = history.follows_pointers;
    if (plan == Plan::replayed || plan == Plan::leave_out) {
      left_out_ = true;
      own.context.streams.next_serial();
      excuse_unseen_stores();
      if (plan == Plan::leave_out) note_results(false);
      return;
    }
    const double began = seconds_on(CLOCK_MONOTONIC);
    if (own.settings.quick) {
      Repeats::before_running(running, history, uses_);
      own.allowance.deadline = began + std::max((own.began + seconds_in_all - began) / 3, 0.5);
    }
    if (plan == Plan::watch && wanted) {
      watch_some(history);
    } else {
      waiting_.push_back({0, count_});
    }
    catch_up();
    if (!wanted) history.nanoseconds = (seconds_on(CLOCK_MONOTONIC) - began) * 1e9;
    const bool reads_stale = std::any_of(uses_.begin(), uses_.end(), [&](const Use& use) {
      return use.region->stale && (use.reads || !wanted);
    });
    const bool exact = !cut_short_ && !reads_stale;
    note_results(exact);
    own.repeats.after_running(running, history, std::move(uses_), exact && error_ == hipSuccess);
    own.allowance = {};
  }

  // Watched blocks go first, while the records are whole. Once one uses an atomic or a flag, later
  // blocks may depend on earlier ones, and all keep their order.
  void watch_some(History& history) {
    const Moment left =
        Repeats::most_watched - std::min(own.repeats.watched, Repeats::most_watched);
    budget_ = own.settings.quick ? std::max<Moment>(left / 12, 100'000) : Moment{1} << 56;
    const Moment start = running.moment;
    const std::uint64_t pauses = own.pauses;
    const auto spent = [&] { return running.moment - start; };
    watch(0);
    const std::uint64_t room = budget_ / std::max<Moment>(spent(), 1);
    const std::set<std::uint64_t> chosen = chosen_blocks(launch_.grid, room);
    bool in_order = false;
    for (std::uint64_t last = 0; last + 1 < count_ && may_watch();) {
      const std::uint64_t next = room >= count_ && spent() < 3 * budget_ ? last + 1
                                 : spent() < 6 * budget_                 ? *chosen.upper_bound(last)
                                                                         : count_ - 1;
      if (next > last + 1) waiting_.push_back({last + 1, next});
      in_order |= the<Races>().block_signalled();
      if (in_order && !waiting_.empty()) learn(history, spent(), own.pauses - pauses), catch_up();
      running.earlier_blocks_missing = !waiting_.empty();
      if (may_watch()) watch(last = next);
    }
    running.earlier_blocks_missing = false;
    learn(history, spent(), own.pauses - pauses);
    history.watched += spent();
    own.repeats.watched += spent();
  }

  // From the blocks that were watched so far.
  void learn(History& history, Moment moments, std::uint64_t pauses) {
    history.nanoseconds =
        2e5 + (double(moments) / 2 + 15 * double(pauses)) * double(count_) / double(watched_);
    const double left = own.allowance.deadline - seconds_on(CLOCK_MONOTONIC);
    hopeless_ = history.nanoseconds / 1e9 / cores() > 8 * left;
    follows_pointers_ = false;
    for (Region* region : the<Effects>().touched) {
      bool is_argument = false;
      bool known = false;
      for (Use& use : uses_) {
        if (use.region != region) continue;
        known = true;
        is_argument |= use.word != Repeats::beyond;
      }
      if (!known && region->usable.bytes > 0) uses_.push_back({region, Repeats::beyond, false});
      follows_pointers_ |= !is_argument && !region->variable;
    }
    for (Use& use : uses_) {
      use.reads |= use.region->read_in == running.launch_number;
      use.writes |= use.region->written_in == running.launch_number;
    }
    history.follows_pointers = follows_pointers_;
  }

  // A launch that is cut short still has its chosen blocks watched.
  [[nodiscard]] bool may_watch() const { return error_ == hipSuccess && !abandoned_; }
  [[nodiscard]] bool goes_on() const { return error_ == hipSuccess && !cut_short_; }

  void watch(std::uint64_t block) {
    if (own.settings.quick) {
      if (own.context.records.bytes > most_records) own.context.shadows.drop_all();
      own.allowance.skim_from = running.moment + budget_ / 2;
      own.allowance.skim_all_from = running.moment + 2 * budget_;
    }
    if (watched_++ == 0) own.block.prepare(launch_);
    error_ = run_watched_block(block);
    if (std::exchange(own.skim, Skim::nothing) != Skim::nothing) {
      ++own.coverage.blocks_skimmed;
      tell_all([](auto& analysis) { analysis.unwatched_blocks_ran(); });
    }
    // A stop that left-out work may have caused is not the program's failure.
    if (error_ == hipErrorLaunchTimeOut || (error_ != hipSuccess && own.context.in_doubt)) {
      cut_short_ = abandoned_ = true;
      error_ = hipSuccess;
    }
  }

  // A block that crashes is run again, watched.
  void catch_up() {
    const auto blocks_waiting = [this] {
      std::uint64_t blocks = 0;
      for (const auto& [first, end] : waiting_) blocks += end - first;
      return blocks;
    };
    while (!waiting_.empty() && goes_on()) {
      excuse_unseen_stores();
      if (hopeless_ || seconds_on(CLOCK_MONOTONIC) > own.allowance.deadline) {
        cut_short_ = true;
        return;
      }
      if (watched_ == 0) own.context.streams.next_serial();
      const std::uint64_t before = blocks_waiting();
      const auto crashed = run_unwatched(launch_, waiting_);
      ran_ += before - blocks_waiting() - crashed.size();
      tell_all([](auto& analysis) { analysis.unwatched_blocks_ran(); });
      if (watched_ == 0 && !crashed.empty()) the<Races>().launch_begins();
      for (const std::uint64_t block : crashed) {
        if (goes_on()) watch(block);
      }
    }
  }

  void excuse_unseen_stores() {
    if (follows_pointers_) work_failed();
    for (const Use& use : uses_) use.region->written |= use.may_write || use.writes;
  }

  void note_results(bool exact) {
    for (const Use& use : uses_) {
      const bool unseen = use.may_write && !use.reads;
      use.region->version += use.writes || (unseen && exact) ? 1 : 0;
      use.region->stale |= !exact && (use.writes || unseen);
    }
    if (!exact) excuse_unseen_stores();
    for (Region& region : own.context.regions.all) {
      if (exact || !follows_pointers_) break;
      region.stale |= region.kind >= Region::Kind::device;
    }
  }

  Run& own = run();
  Running& running = own.running;
  const hip_cpu::Launch& launch_;
  const std::uint64_t count_ = running.blocks();
  std::vector<Use> uses_;
  std::deque<Blocks> waiting_;
  Moment budget_ = 10'000'000;
  std::uint64_t watched_ = 0, ran_ = 0;
  hipError_t error_ = hipSuccess;
  bool left_out_ = false, cut_short_ = false, abandoned_ = false, hopeless_ = false,
       follows_pointers_ = true;
};

}  // namespace checker
