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
  [[nodiscard]] bool settled(Site site, Site other) const {
    return settled_.count({site, other}) > 0;
  }

  void excuse_beside_atomics(Site load) { guesses_.insert(load); }

  // `cell` is the bytes that both accesses touch.
  void add(const Race& race, Span cell) {
    if (race.both_store() ? race.ignores_block_index() : !race.writer_read_here) {
      return confirm(race);
    }
    undecided_.push_back({race, cell, {}});
    std::memcpy(undecided_.back().old_value.data(), pointer_to(cell.start), cell.bytes);
  }

  // When the thread pauses, it shows whether it went on to store, and what. Threads may all store
  // the same value, as they do to raise a flag.
  void decide(Serial block) {
    for (auto& [race, cell, old_value] : undecided_) {
      const Region& region = *race.access.region;
      Shadow& shadow = shadows[region];
      const Touch& store = shadow.at(Shadow::store, shadow.cell_at(cell.start - region.span.start));
      race.lost_update = race.writer_read_here && store.serial == block &&
                         store.thread == race.thread && store.site == race.other.site;
      if (!race.both_store() ||
          std::memcmp(old_value.data(), pointer_to(cell.start), cell.bytes) != 0) {
        confirm(race);
      }
    }
    undecided_.clear();
  }

  // When the phase ends, it shows whether a barrier between the two was there, but skipped.
  void report() {
    for (const Race& race : found_) {
      settled_.insert(sites_of(race));
      const bool guess =
          (race.access.action == Action::atomic && guesses_.count(race.other.site) > 0) ||
          (race.other_action == Action::atomic && guesses_.count(race.access.site) > 0);
      if (!guess) report_race(race, found_);
    }
    found_.clear();
  }

 private:
  struct Undecided {
    Race race;
    Span cell;
    std::array<char, 16> old_value;
  };

  static std::pair<Site, Site> sites_of(const Race& race) {
    return {race.access.site, Site{race.other.site}};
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

  std::vector<Undecided> undecided_;
  std::vector<Race> found_;
  std::set<Site> guesses_;
  std::set<std::pair<Site, Site>> settled_;
};

}  // namespace checker
