// Two accesses to one byte that nothing orders, unless both are loads or both are atomic.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_set>
#include <vector>

#include "order/hand_offs.hpp"
#include "order/streams.hpp"
#include "race_report.hpp"

namespace checker {

class Races : public Analysis {
 public:
  void launch_begins() {
    first_block_ = streams.upcoming();
    first_unsure_ = streams.first_unsure(streams.stream());
    hand_offs_.launch_begins();
  }
  void block_begins() {
    serial_ = streams.next_serial();
    used_global_atomic_ = false;
    block_.block_begins();
    hand_offs_.block_begins();
  }
  void block_ends() { report_found(); }
  void barrier_opens() {
    report_found();
    block_.barrier_opens();
    hand_offs_.barrier_opens(block_);
  }
  void lanes_synchronise(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    block_.lanes_synchronise(warp, lanes);
    hand_offs_.lanes_synchronise(warp, lanes);
  }
  void fence(hip_cpu::Scope scope) { hand_offs_.fence(scope, block_); }
  void region_ends(const Region& region) { shadows_.drop(region); }

  void access(const Access& access) {
    const bool fenced = access.is_volatile && hand_offs_.fenced();
    if (access.action == Action::atomic || access.is_poll) hand_offs_.acquire(access.address);
    Shadow& shadow = shadows_[*access.region];
    shadow.fit(access);
    const Touch now{serial_,
                    block_.now() & 0xFFFFFFF,
                    access.view & 0xF,
                    access.site & 0xFFFFF,
                    running.number & 0x3FF,
                    access.is_volatile,
                    fenced};
    const std::size_t end = shadow.cell_at(access.offset() + access.bytes);
    for (std::size_t cell = shadow.cell_at(access.offset()); cell < end; ++cell)
      touch(access, now, shadow, cell);
    if (access.action == Action::atomic) note_atomic(access, shadow);
    if (access.action == Action::atomic || (fenced && access.action == Action::store)) {
      hand_offs_.release(access.address, serial_);
    } else if (access.action == Action::store && !access.region->shared()) {
      hand_offs_.stored();
    }
  }

  // What the thread did next settles these.
  void thread_pauses() {
    if (!undecided_.empty()) decide();
  }
  void launch_ends() {
    thread_pauses();
    report_found();
  }

  void host_access(const Access& access) {
    if (streams.idle() || access.region->kind != Region::Kind::host_visible) return;
    if (access.region->usable.holds(access.address, access.bytes))
      compare(access, streams.host(), "the host");
  }

  void transfer(const Access& access, bool host_waits) {
    if (streams.first_unsure(streams.stream()) != streams.upcoming())
      compare(access, streams.stream(), "this call");
    // Most copies are spared a record, which would take more memory than their bytes.
    if (host_waits ||
        (streams.all_wait_for_it() && access.region->kind != Region::Kind::host_visible))
      return;
    Shadow& shadow = shadows_[*access.region];
    shadow.fit(access);
    const Touch now{streams.next_serial(), 0, 0, sites.here() & 0xFFFFF, 0, 0, 0};
    const std::size_t end = shadow.cell_at(access.offset() + access.bytes);
    for (std::size_t cell = shadow.cell_at(access.offset()); cell < end; ++cell) {
      Touch& first =
          shadow.at(access.action == Action::load ? Shadow::first_load : Shadow::store, cell);
      const bool kept =
          access.action == Action::load && !streams.covers(streams.stream(), first.serial);
      (kept ? shadow.at(Shadow::latest_load, cell) : first) = now;
    }
  }

 private:
  struct Undecided {
    Race race;
    std::size_t offset;
    std::array<char, 16> old_value;
    std::size_t bytes;
  };

  [[nodiscard, gnu::always_inline]] bool ordered(const Touch& earlier, const Access& access) const {
    if (earlier.serial == serial_)
      return block_.covers(earlier) || hand_offs_.covers(earlier, true);
    if (earlier.serial < first_unsure_ || access.region->shared()) return true;
    if (earlier.serial >= first_block_) return hand_offs_.covers(earlier, false);
    return streams.covers(streams.stream(), earlier.serial);
  }

  [[gnu::always_inline]] void touch(const Access& access, const Touch& now, Shadow& shadow,
                                    std::size_t cell) {
    const auto check = [&](int layer) __attribute__((always_inline)) {
      if (shadow.has(layer) && !ordered(shadow.at(layer, cell), access))
        conflict(access, now, shadow, layer, cell);
    };
    check(Shadow::store);
    if (access.is_poll) return;
    if (access.action != Action::load) {
      check(Shadow::first_load);
      check(Shadow::latest_load);
    }
    if (access.action != Action::atomic && shadow.has(Shadow::first_atomic)) {
      check(Shadow::first_atomic);
      check(Shadow::latest_atomic);
    }
    if (access.action == Action::store) {
      shadow.at(Shadow::store, cell) = now;
    } else {
      const int first = access.action == Action::load ? Shadow::first_load : Shadow::first_atomic;
      shadow.at(ordered(shadow.at(first, cell), access) ? first : first + 1, cell) = now;
    }
  }

  // A compare-and-swap loop begins with a plain load, whose value is only a first guess.
  void note_atomic(const Access& access, Shadow& shadow) {
    used_global_atomic_ |= !access.region->shared();
    for (const int layer : {Shadow::first_load, Shadow::latest_load}) {
      if (access.atomic != hip_cpu::AtomicKind::compare || !shadow.has(layer)) continue;
      const Touch& load = shadow.at(layer, shadow.cell_at(access.offset()));
      if (load.serial == serial_ && load.thread == running.number && load.clock == block_.now())
        guesses_.insert(load.site);
    }
  }

  static Action action_in(int layer) {
    return layer == Shadow::store         ? Action::store
           : layer < Shadow::first_atomic ? Action::load
                                          : Action::atomic;
  }

  // A volatile store may raise a flag that is polled, or after a fence give back a lock.
  [[nodiscard]] bool is_signal(const Access& access, const Touch& now, const Touch& other,
                               int layer, bool is_lock) const {
    if (layer == Shadow::store) {
      return (access.is_poll && other.is_volatile) ||
             (other.fenced && (access.action == Action::atomic || (now.fenced && is_lock)));
    }
    return action_in(layer) == Action::atomic &&
           ((now.fenced && access.action == Action::store) || hand_offs_.has_seen(access.address));
  }

  [[gnu::noinline]] void conflict(const Access& access, const Touch& now, Shadow& shadow, int layer,
                                  std::size_t cell) {
    const Touch other = shadow.at(layer, cell);
    const bool is_lock = shadow.has(Shadow::first_atomic) &&
                         shadow.at(Shadow::first_atomic, cell).serial >= first_block_;
    if (reported_.count(pair_of(access.site, other.site)) > 0 ||
        is_signal(access, now, other, layer, is_lock))
      return;
    Race race{access,           running.number,        other,
              action_in(layer), block_.last_barrier(), used_global_atomic_};
    if (other.serial >= first_block_) race.other_block = other.serial - first_block_;
    if (layer == Shadow::store && access.action == Action::load && shadow.has(Shadow::first_load)) {
      const Touch& load = shadow.at(Shadow::first_load, cell);
      race.writer_read_here =
          load.site == now.site && load.thread == other.thread && load.serial == other.serial;
    }
    if (race.both_store() ? race.ignores_block_index() : !race.writer_read_here)
      return report(race);
    Undecided undecided{race, cell * shadow.cell_bytes(), {}, shadow.cell_bytes()};
    std::memcpy(undecided.old_value.data(),
                pointer_to(access.region->span.start + undecided.offset), undecided.bytes);
    undecided_.push_back(undecided);
  }

  // Threads may all store the same value, as they do to raise a flag.
  [[gnu::noinline]] void decide() {
    for (auto& [race, offset, old_value, bytes] : undecided_) {
      const Region& region = *race.access.region;
      Shadow& shadow = shadows_[region];
      const Touch& store = shadow.at(Shadow::store, shadow.cell_at(offset));
      race.lost_update = race.writer_read_here && store.serial == serial_ &&
                         store.thread == race.thread && store.site == race.other.site;
      if (!race.both_store() ||
          std::memcmp(old_value.data(), pointer_to(region.span.start + offset), bytes) != 0) {
        report(race);
      }
    }
    undecided_.clear();
  }

  static std::uint64_t pair_of(Site a, Site b) { return std::uint64_t{a} << 32 | b; }

  // A lost update explains the other races of its lines, so it goes first. Until the phase ends, a
  // later thread may still show a race to be one.
  void report(const Race& race) {
    const std::uint64_t pair = pair_of(race.access.site, race.other.site);
    const auto same = [&](const Race& r) { return pair_of(r.access.site, r.other.site) == pair; };
    if (race.lost_update) {
      if (reported_.insert(pair).second) found_.insert(found_.begin(), race);
    } else if (std::none_of(found_.begin(), found_.end(), same)) {
      if (!race.writer_read_here) reported_.insert(pair);
      found_.push_back(race);
    }
  }

  // Not at once: it may yet turn out that a barrier between the two is there, but was skipped.
  void report_found() {
    for (const Race& race : found_) {
      reported_.insert(pair_of(race.access.site, race.other.site));
      const bool guess =
          (race.access.action == Action::atomic && guesses_.count(race.other.site) > 0) ||
          (race.other_action == Action::atomic && guesses_.count(race.access.site) > 0);
      if (!guess) report_race(race, found_);
    }
    found_.clear();
  }

  // For the host or a copy, which know of earlier work only through the streams.
  void compare(const Access& access, const StreamOrder::Known& known, const std::string& who) {
    Shadow& shadow = shadows_[*access.region];
    for (int layer = 0; layer < Shadow::layers; ++layer) {
      if (!shadow.has(layer) || (action_in(layer) == Action::load && access.action == Action::load))
        continue;
      const std::size_t last = shadow.cell_at(access.offset() + access.bytes - 1);
      for (std::size_t cell = shadow.cell_at(access.offset()); cell <= last; ++cell) {
        const Touch& other = shadow.at(layer, cell);
        if (streams.covers(known, other.serial)) continue;
        if (reported_.insert(pair_of(access.site, other.site)).second) {
          report_race_with_stream(access, who, other, action_in(layer), &known == &streams.host());
        }
        return;
      }
    }
  }

  PerRegion<Shadow> shadows_;
  BlockOrder block_;
  HandOffs hand_offs_;
  Serial serial_ = 0, first_block_ = 0, first_unsure_ = 0;
  std::vector<Undecided> undecided_;
  std::vector<Race> found_;
  std::unordered_set<Site> guesses_;
  bool used_global_atomic_ = false;  // In this block.
  std::unordered_set<std::uint64_t> reported_;
};

}  // namespace checker
