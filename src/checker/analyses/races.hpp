// Two accesses to one byte that nothing orders, unless both are loads or both are atomic.
#pragma once

#include <cstddef>

#include "order/hand_offs.hpp"
#include "order/streams.hpp"
#include "race_queue.hpp"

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
  void block_ends() { queue_.report(); }
  void barrier_opens() {
    queue_.report();
    block_.barrier_opens();
    hand_offs_.barrier_opens(block_);
  }
  void lanes_synchronise(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    block_.lanes_synchronise(warp, lanes);
    hand_offs_.lanes_synchronise(warp, lanes);
  }
  void fence(hip_cpu::Scope scope) { hand_offs_.fence(scope, block_); }
  void region_ends(const Region& region) { shadows.drop(region); }

  void access(const Access& access) {
    const bool fenced = access.is_volatile && hand_offs_.fenced();
    if (access.action == Action::atomic || access.is_poll) hand_offs_.acquire(access.address);
    Shadow& shadow = shadows[*access.region];
    shadow.fit(access);
    const Touch now{serial_,
                    block_.now() & 0xFFFFFFF,
                    access.view & 0xF,
                    access.site & 0xFFFFF,
                    running.number & 0x3FF,
                    access.is_volatile,
                    fenced};
    const std::size_t end = shadow.cell_at(access.offset() + access.bytes);
    for (std::size_t cell = shadow.cell_at(access.offset()); cell < end; ++cell) {
      touch(access, now, shadow, cell);
    }
    if (access.action == Action::atomic) note_atomic(access, shadow);
    if (access.action == Action::atomic || (fenced && access.action == Action::store)) {
      hand_offs_.release(access.address, serial_);
    } else if (access.action == Action::store && !access.region->shared()) {
      hand_offs_.stored();
    }
  }

  void thread_pauses() { queue_.decide(serial_); }
  void launch_ends() {
    thread_pauses();
    queue_.report();
  }

 private:
  [[nodiscard, gnu::always_inline]] bool ordered(const Touch& earlier, const Access& access) const {
    if (earlier.serial == serial_) {
      return block_.covers(earlier) || hand_offs_.covers(earlier, true);
    }
    if (earlier.serial < first_unsure_ || access.region->shared()) return true;
    if (earlier.serial >= first_block_) return hand_offs_.covers(earlier, false);
    return streams.covers(streams.stream(), earlier.serial);
  }

  [[gnu::always_inline]] void touch(const Access& access, const Touch& now, Shadow& shadow,
                                    std::size_t cell) {
    const auto check = [&](int layer) __attribute__((always_inline)) {
      if (shadow.has(layer) && !ordered(shadow.at(layer, cell), access)) {
        conflict(access, now, shadow, layer, cell);
      }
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
      if (load.serial == serial_ && load.thread == running.number && load.clock == block_.now()) {
        queue_.excuse_beside_atomics(load.site);
      }
    }
  }

  // A volatile store may raise a flag that is polled, or after a fence give back a lock.
  [[nodiscard]] bool is_signal(const Access& access, const Touch& now, const Touch& other,
                               int layer, bool is_lock) const {
    if (layer == Shadow::store) {
      return (access.is_poll && other.is_volatile) ||
             (other.fenced && (access.action == Action::atomic || (now.fenced && is_lock)));
    }
    return Shadow::action_in(layer) == Action::atomic &&
           ((now.fenced && access.action == Action::store) || hand_offs_.has_seen(access.address));
  }

  [[gnu::noinline]] void conflict(const Access& access, const Touch& now, Shadow& shadow, int layer,
                                  std::size_t cell) {
    const Touch other = shadow.at(layer, cell);
    const bool is_lock = shadow.has(Shadow::first_atomic) &&
                         shadow.at(Shadow::first_atomic, cell).serial >= first_block_;
    if (queue_.settled(access.site, other.site) || is_signal(access, now, other, layer, is_lock)) {
      return;
    }
    Race race{access,
              running.number,
              other,
              Shadow::action_in(layer),
              block_.last_barrier(),
              used_global_atomic_};
    if (other.serial >= first_block_) race.other_block = other.serial - first_block_;
    if (layer == Shadow::store && access.action == Action::load && shadow.has(Shadow::first_load)) {
      const Touch& load = shadow.at(Shadow::first_load, cell);
      race.writer_read_here =
          load.site == now.site && load.thread == other.thread && load.serial == other.serial;
    }
    queue_.add(race, {access.region->span.start + cell * shadow.cell_bytes(), shadow.cell_bytes()});
  }

  RaceQueue queue_;
  BlockOrder block_;
  HandOffs hand_offs_;
  Serial serial_ = 0, first_block_ = 0, first_unsure_ = 0;
  bool used_global_atomic_ = false;  // In this block.
};

}  // namespace checker
