// Two accesses to one byte, of which one writes, that no rule of model/order.hpp allows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "polling.hpp"
#include "race_queue.hpp"

namespace checker {

class Races : public Analysis {
 public:
  using Analysis::Analysis;

  void launch_begins() {
    order_.launch_begins();
    polling_.launch_begins();
    blocks_.clear();
    streams_era_ += context.streams.idle() ? 1 : 0;
  }
  void block_begins() {
    order_.block_begins();
    polling_.block_begins();
    last_loads_.clear();
    blocks_.push_back(running.block);
    last_barrier_ = Sites::root;
    last_warp_barrier_ = 0;
    // A block that has ended, and released nothing, is ordered before no other.
    blocks_era_ += order_.has_flags() || (running.resident > 1 && blocks_.size() > 1) ? 0 : 1;
  }
  void block_swaps(Shelf& shelf) {
    queue_.report(Ended::phase);
    shelf.swap(last_loads_, last_barrier_, last_warp_barrier_);
    order_.block_swaps(shelf);
    polling_.block_swaps(shelf);
  }
  void unwatched_blocks_ran() { order_.unwatched_blocks_ran(); }
  void block_ends() { queue_.report(running.resident > 1 ? Ended::phase : Ended::blocks); }
  void barrier_opens() {
    queue_.report(Ended::phase);
    order_.barrier_opens();
    last_barrier_ = running.threads[0].site();
  }
  void lanes_meet(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    if (warp.meetings[hip_cpu::first_of(lanes)].call != hip_cpu::WarpCall::synchronise) return;
    order_.lanes_synchronise(warp, lanes);
    last_warp_barrier_ = order_.clock.now();
  }
  void fence(hip_cpu::Scope scope, bool acquires, bool releases) {
    order_.fence(scope, acquires, releases);
  }
  void atomic_changed_memory() { order_.atomic_changed_memory(); }
  void region_ends(const Region& region) {
    context.shadows.drop(region);
    context.crowds.drop(region);
  }

  [[gnu::always_inline]] void access(const Access& access) {
    polling_.put_back();
    if (access.manner != Manner::plain) return signal(access);
    if (RARELY(!record_simply(access))) record(access);
    if (access.action != Action::store) return;
    if (!access.region->shared()) order_.stored_globally();
    if (RARELY(order_.has_flags())) order_.overwrites(access);
  }

  // An asynchronous copy's, when it is complete.
  [[gnu::noinline, gnu::cold]] void late_store(Access store) { record(store); }

  void loop_ends() { polling_.judge(); }
  void thread_pauses(bool at_barrier) {
    polling_.put_back();
    if (at_barrier || running.thread->returned) polling_.judge();
    queue_.decide();
  }
  void launch_ends() {
    polling_.put_back();
    queue_.decide();
    queue_.report(Ended::blocks);
  }

  // For each site, its shared loads of what another thread stored.
  std::vector<std::size_t> from_others;

 private:
  using Piece = Shadow::Piece;
  using Ended = RaceQueue::Ended;

  struct Load {
    Address address;
    Site site;
  };

  // An atomic or volatile access.
  [[gnu::noinline]] void signal(Access access) {
    const Piece& piece = context.shadow_of(*access.region).piece_at(access.offset());
    const std::optional<Site> own_load = last_load_of_same_place(access);
    access.follows_own_load = own_load && access.action == Action::store;
    if (access.follows_own_load) judge_store_after(*own_load, access);
    bool shown_old_value = false;
    if (access.is_volatile_load() && polling_.doubts(access) && may_race(access, piece)) {
      shown_old_value = polling_.tests(access, own_load);
    } else if (access.is_volatile_load()) {
      polling_.sees_truly(access);
    } else if (access.action != Action::load) {
      polling_.remember(access);
    }
    // An atomic that acquires may find a flag that was given its first value by a plain store.
    if (access.is_atomic()) order_.sees(access);
    record(access);
    if (!access.is_atomic() && !shown_old_value) order_.sees(access);
    if (access.atomic == hip_cpu::AtomicKind::compare) note_guess(access, piece);
    if (access.action != Action::load) order_.changes(access);
    if (access.action == Action::store && !access.region->shared()) order_.stored_globally();
  }

  // For a volatile access: the thread's previous one, if that loaded from the same address.
  std::optional<Site> last_load_of_same_place(const Access& access) {
    if (access.manner != Manner::is_volatile) return std::nullopt;
    last_loads_.resize(running.thread_count);
    Load& last = last_loads_[running.number];
    const Load previous = last;
    last = access.action == Action::load ? Load{access.address, access.site} : Load{0, last.site};
    return previous.address == access.address ? std::optional(previous.site) : std::nullopt;
  }

  void judge_store_after(Site own_load, const Access& store) {
    order_.stores_after_own_load();
    if (const std::optional<Touch> rival = polling_.rival_of(store, own_load)) {
      Race race = race_between(store, *rival, Action::store);
      race.tests_then_sets = true;
      queue_.add(race, store.span());
    }
  }

  bool may_race(const Access& load, const Piece& piece) {
    for (const int layer : {Shadow::store, Shadow::first_update, Shadow::latest_update}) {
      const Touch other = piece.at(layer, load.offset());
      if (!order_.synchronised(other, load.region->shared()) && !order_.handed_off(other, load)) {
        return true;
      }
    }
    return false;
  }

  // Nearly every access fills one cell, which no atomic has touched, and races with nothing.
  [[gnu::always_inline]] bool record_simply(const Access& access) {
    const std::size_t offset = access.offset();
    const Piece& piece = context.shadow_of(*access.region).piece_at(offset);
    if (RARELY(access.bytes != piece.cell_bytes() || (offset & (access.bytes - 1)) != 0 ||
               piece.touches[Shadow::first_update] != nullptr || order_.has_hand_offs())) {
      return false;
    }
    const bool shared = access.region->shared();
    const std::size_t cell = offset % Shadow::piece_bytes / access.bytes;
    Touch* const stores = piece.touches[Shadow::store];
    Touch* const firsts = piece.touches[Shadow::first_load];
    Touch* const latest = piece.touches[Shadow::latest_load];
    const bool reads_tile = access.action == Action::load && shared && stores != nullptr;
    // Two readers stand for all, and they have met the last store already.
    if (reads_tile && running.only_barriers && latest != nullptr &&
        order_.is_of_this_phase(latest[cell]) && !order_.is_of_this_phase(stores[cell])) {
      return count_from_others(access.site, is_by_another(stores[cell])), true;
    }
    const auto is_past = [&](const Touch* touches) __attribute__((always_inline)) {
      return touches == nullptr || order_.synchronised(touches[cell], shared);
    };
    if (RARELY(!is_past(stores))) return false;
    const bool is_store = access.action == Action::store;
    Touch* const own = !is_past(firsts) ? (is_store ? nullptr : latest)
                       : is_store       ? stores
                                        : firsts;
    if (RARELY(own == nullptr)) return false;
    if (is_store && latest != nullptr &&
        RARELY(may_hide_others(latest[cell], shared) || !is_past(latest)))
      return false;
    if (own == latest && RARELY(may_hide_others(latest[cell], shared)))
      make_way(access, latest[cell], offset, access.bytes);
    if (reads_tile) count_from_others(access.site, is_by_another(stores[cell]));
    own[cell] = order_.touch_for(access);
    return true;
  }

  [[gnu::noinline]] void record(Access access) {
    Shadow& shadow = context.shadow_of(*access.region);
    const Touch now = order_.touch_for(access);
    const std::size_t end = access.offset() + access.bytes;
    for (std::size_t offset = access.offset(); offset < end;) {
      Piece& piece = shadow.piece_at(offset);
      shadow.fit(piece, access);
      touch(access, now, shadow, piece, offset);
      offset += piece.cell_bytes();
    }
  }

  [[gnu::always_inline]] void touch(const Access& access, const Touch& now, Shadow& shadow,
                                    Piece& piece, std::size_t offset) {
    const bool shared = access.region->shared();
    const std::size_t cell = piece.cell_at(offset);
    const auto check = [&](int layer) __attribute__((always_inline)) {
      const Touch* const touches = piece.touches[layer];
      if (touches != nullptr && !order_.synchronised(touches[cell], shared)) {
        conflict(access, piece, touches[cell], Shadow::action_in(layer), offset);
      }
    };
    check(Shadow::store);
    if (access.action != Action::load) {
      check(Shadow::first_load);
      check(Shadow::latest_load);
    }
    if (piece.touches[Shadow::first_update] != nullptr) {
      if (access.manner != Manner::device_atomic) check(Shadow::first_update);
      if (access.manner != Manner::device_atomic) check(Shadow::latest_update);
      check(Shadow::block_update);
    }
    if (context.crowds.find(*access.region) != nullptr) meet_crowds(access, piece, offset);
    if (access.action == Action::store) {
      shadow.touches(piece, Shadow::store)[cell] = now;
      return;
    }
    if (shared && access.action == Action::load && offset == access.offset()) {
      count_from_others(access.site, is_by_another(piece.at(Shadow::store, offset)) ||
                                         is_by_another(piece.at(Shadow::first_update, offset)) ||
                                         is_by_another(piece.at(Shadow::latest_update, offset)));
    }
    if (access.action == Action::update && access.manner == Manner::block_atomic && !shared) {
      shadow.touches(piece, Shadow::block_update)[cell] = now;
    }
    const int layer = access.action == Action::load ? Shadow::first_load : Shadow::first_update;
    Touch& first = shadow.touches(piece, layer)[cell];
    const bool replaces = order_.synchronised(first, shared) ||
                          (order_.has_hand_offs() && order_.handed_off(first, access));
    Touch& own = replaces ? first : shadow.touches(piece, layer + 1)[cell];
    if (!replaces && may_hide_others(own, shared))
      make_way(access, own, offset, piece.cell_bytes());
    own = now;
  }

  // For the latest load or update of a cell: whether it, or one that it pushed out, can still race
  // where the cell's other records would not.
  [[nodiscard, gnu::always_inline]] bool may_hide_others(const Touch& latest, bool shared) const {
    if (shared) return !running.only_barriers && order_.is_of_this_phase(latest);
    return latest.serial >= order_.first_unsure() &&
           (!running.only_barriers || order_.first_unsure() < order_.first_block());
  }

  [[nodiscard]] std::uint64_t era_of(const Region& region) const {
    return region.shared() ? order_.phase_time() : blocks_era_;
  }

  [[gnu::noinline]] void make_way(Access access, Touch latest, std::size_t offset,
                                  std::size_t bytes) {
    const Region& region = *access.region;
    const bool of_this_launch = latest.serial >= order_.first_block();
    if ((of_this_launch && running.only_barriers) || order_.synchronised(latest, region.shared()))
      return;
    Crowds& crowds = context.crowds.of(region);
    Crowd& crowd = !of_this_launch                 ? crowds.of_other_streams
                   : access.action == Action::load ? crowds.loads
                                                   : crowds.updates;
    crowd.add({latest, access.action, std::uint8_t(bytes), 0, offset / bytes * bytes},
              of_this_launch ? era_of(region) : streams_era_, region);
  }

  // After a store, those that it covers no longer matter. A large crowd is met only once.
  [[gnu::noinline]] void meet_crowds(Access access, const Piece& piece, std::size_t offset) {
    constexpr std::size_t most_kept = 64;
    const Region& region = *access.region;
    const bool stores = access.action == Action::store;
    std::size_t met = 0;
    const auto meet = [&](const Crowd::Member& member) {
      if (member.action == Action::load && access.action == Action::load) return false;
      if (!order_.synchronised(member.touch, region.shared()))
        conflict(access, piece, member.touch, member.action, offset);
      return stores ? access.span().holds(region.span.start + member.offset, member.bytes)
                    : ++met > most_kept;
    };
    Crowds& crowds = *context.crowds.find(region);
    if (access.action != Action::load) crowds.loads.sift(offset, piece.cell_bytes(), meet);
    if (!access.is_atomic()) crowds.updates.sift(offset, piece.cell_bytes(), meet);
    if (access.action != Action::load || piece.touches[Shadow::latest_update] != nullptr)
      crowds.of_other_streams.sift(offset, piece.cell_bytes(), meet);
    const Touch latest = piece.at(Shadow::latest_load, offset);
    const bool is_whole =
        crowds.loads.is_whole(era_of(region)) && crowds.of_other_streams.is_whole(streams_era_);
    if (stores && !is_whole && may_hide_others(latest, region.shared())) refuse_crowd(access);
  }

  [[gnu::cold]] void refuse_crowd(const Access& store) {
    context.stop({sites.line(store.site),
                  Kind::cannot_model,
                  {store.describe(running.who())},
                  "check a smaller input",
                  0,
                  "a store after millions of loads that only hand-offs or streams order"});
  }

  [[nodiscard]] bool is_by_another(const Touch& touch) const {
    return touch.serial == order_.serial() && touch.thread != running.number;
  }

  [[gnu::always_inline]] void count_from_others(Site site, bool is_one) {
    if (RARELY(site >= from_others.size())) make_room_for(site);
    from_others[site] += is_one ? 1 : 0;
  }

  [[gnu::noinline]] void make_room_for(Site site) { from_others.resize(site + 1); }

  // A compare-and-swap loop begins with a plain load, whose value is only a first guess.
  void note_guess(const Access& access, const Piece& piece) {
    for (const int layer : {Shadow::first_load, Shadow::latest_load}) {
      const Touch load = piece.at(layer, access.offset());
      if (load.serial == order_.serial() && load.thread == running.number &&
          load.clock == order_.clock.now()) {
        order_.guesses.insert(load.site);
      }
    }
  }

  [[gnu::noinline]] void conflict(Access access, const Piece& piece, Touch other,
                                  Action other_action, std::size_t offset) {
    if (running.failed_thread &&
        (other_action == Action::store || other.thread != running.failed_thread))
      return;
    if (order_.both_atomic(other, access)) return;
    if (other.manner() == Manner::is_volatile && other_action == Action::load &&
        access.manner == Manner::plain) {
      polling_.remember(access);  // If that load polls, the remedy is another.
    }
    const bool is_lock = piece.at(Shadow::first_update, offset).serial >= order_.first_block();
    if (queue_.settled(access.site, other.site) ||
        (order_.handed_off(other, access) && !order_.ordered_by_luck(other, other_action)) ||
        order_.is_flag(other, other_action, access, is_lock)) {
      return;
    }
    Race race = race_between(access, other, other_action);
    if (access.follows_own_load) race.own_load = last_loads_[running.number].site;
    if (other_action == Action::store && access.action == Action::load) {
      const Touch load = piece.at(Shadow::first_load, offset);
      race.writer_read_here =
          load.site == access.site && load.thread == other.thread && load.serial == other.serial;
    }
    queue_.add(race, {access.region->span.start + offset, piece.cell_bytes()});
  }

  [[nodiscard]] Race race_between(const Access& access, Touch other, Action other_action) const {
    Race race{access,        running.number, other,        other_action,
              last_barrier_, running.moment, running.block};
    race.after_a_signal = order_.signalled();
    race.lacks_readers_fence = order_.lacks_readers_fence(other);
    race.after_syncwarp = last_warp_barrier_ > order_.clock.phase_start();
    race.same_warp = order_.clock.warp_of(other.thread) == order_.clock.warp_of(running.number);
    if (other.serial >= order_.first_block()) {
      race.other_block = blocks_[other.serial - order_.first_block()];
      race.same_block = other.serial == order_.serial();
    }
    return race;
  }

  Order order_{context};
  Polling polling_{running, order_};
  RaceQueue queue_{context, order_};
  std::vector<std::uint64_t> blocks_;  // The numbers of this launch's watched blocks.
  std::vector<Load> last_loads_;       // Each thread's last volatile one.
  Site last_barrier_ = Sites::root;
  Clock last_warp_barrier_ = 0;
  std::uint64_t blocks_era_ = 0, streams_era_ = 0;
};

}  // namespace checker
