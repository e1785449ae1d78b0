// Holds races back until enough has been seen to tell their cause, or that they are harmless.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <utility>
#include <vector>

#include "race_report.hpp"

namespace checker {

class RaceQueue {
 public:
  RaceQueue(Context& context, const Order& order) : context_(context), order_(order) {}

  [[nodiscard]] bool settled(Site site, Site other) const {
    return settled_.count({site, other}) > 0;
  }

  // `cell` is the bytes that both accesses touch.
  void add(const Race& race, Span cell) {
    if (race.tests_then_sets || (!race.both_store() && !race.writer_read_here))
      return confirm(race);
    if (undecided_.size() > most_undecided) decide();
    undecided_.push_back({race, cell, {}});
    std::memcpy(undecided_.back().old_value.data(), pointer_to(cell.start), cell.bytes);
  }

  // When the thread pauses, it shows whether it went on to store, and what.
  void decide() {
    for (auto& [race, cell, old_value] : undecided_) {
      const std::size_t offset = cell.start - race.access.region->span.start;
      const Touch store =
          context_.shadow_of(*race.access.region).piece_at(offset).at(Shadow::store, offset);
      race.lost_update = race.writer_read_here && store.serial == order_.serial() &&
                         store.thread == race.thread && store.site == race.other.site;
      const bool same = std::memcmp(old_value.data(), pointer_to(cell.start), cell.bytes) == 0;
      if (!race.both_store() || !Order::stores_agree(same, race.ignores_block_index())) {
        confirm(race);
      }
    }
    undecided_.clear();
  }

  // When the phase ends, it shows whether a barrier between the two was there, but skipped. Whether
  // a load polls or guesses may show only when the threads that could have made it have ended.
  enum class Ended { phase, blocks };
  void report(Ended ended) {
    if (!found_.empty()) report_found(ended);
  }

 private:
  static constexpr std::size_t most_undecided = std::size_t{1} << 16;

  struct Undecided {
    Race race;
    Span cell;
    std::array<char, 16> old_value;
  };

  static std::pair<Site, Site> sites_of(const Race& race) {
    return {race.access.site, Site{race.other.site}};
  }

  [[gnu::cold]] void report_found(Ended ended) {
    std::vector<Race> held;
    for (const Race& race : found_) {
      settled_.insert(sites_of(race));
      const auto [load, store] = race.load_and_store();
      if (race.has_a_load() && order_.waits_or_guesses(load, race.manner_of_writer())) continue;
      if (race.own_load && order_.waits_or_guesses(*race.own_load, race.other.manner())) continue;
      const bool may_poll = race.has_a_volatile_load() || race.own_load;
      const bool may_guess =
          race.has_a_load() && race.manner_of_writer() != Manner::plain && running_.resident > 1;
      const Ended shows =
          race.access.region->shared() && running_.resident == 1 ? Ended::phase : Ended::blocks;
      if ((may_poll || may_guess) && ended < shows) {
        held.push_back(race);
      } else {
        RaceReport(context_, race, race.has_a_load() && order_.polls.count(load) > 0).make(found_);
      }
    }
    found_ = held;
  }

  // A lost update explains the other races of its lines, so it goes first. Until the phase ends, a
  // later thread may still show a race to be one.
  [[gnu::noinline]] void confirm(const Race& race) {
    const auto same = [&](const Race& other) { return sites_of(other) == sites_of(race); };
    if (race.lost_update) {
      if (settled_.insert(sites_of(race)).second) found_.insert(found_.begin(), race);
    } else if (std::none_of(found_.begin(), found_.end(), same)) {
      if (!race.writer_read_here) settled_.insert(sites_of(race));
      found_.push_back(race);
    }
  }

  Context& context_;
  const Running& running_ = context_.running;
  const Order& order_;
  std::vector<Undecided> undecided_;
  std::vector<Race> found_;
  std::set<std::pair<Site, Site>> settled_;
};

}  // namespace checker
