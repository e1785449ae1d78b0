// Tells a poll from a race by what the thread does. A volatile load that nothing orders after a
// store is shown the old value for a while, as a GPU might show it. A poll keeps coming back, and
// leaves its loop as soon as it sees the new value. Anything else is a race.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "../model/order.hpp"

namespace checker {

class Polling {
 public:
  Polling(Running& now, Order& order) : running(now), order_(order) {}

  void launch_begins() {
    if (!before_.empty()) before_ = {};
    setters_.clear();
  }
  void block_begins() { threads_.clear(); }
  void block_swaps(Shelf& shelf) { shelf.swap(threads_); }

  // Before a store that a volatile load may be waiting for.
  void remember(const Access& store) {
    if (store.bytes > sizeof(Value)) return;
    if (before_.size() > most_remembered) before_.clear();
    const Value value = value_at(store.span());
    const auto [found, is_new] = before_.try_emplace(key_of(store));
    Before& before = found->second;
    const bool passed = before.block == order_.serial() ? before.clock < order_.clock.phase_start()
                                                        : store.region->shared();
    if (is_new || passed) before = {value, value, order_.serial(), order_.clock.now()};
    before.latest = value;
  }

  // For a volatile load that is sure of what it sees.
  void sees_truly(const Access& load) {
    if (before_.empty() || load.bytes > sizeof(Value)) return;
    const auto found = before_.find(key_of(load));
    if (found != before_.end()) found->second.oldest = value_at(load.span());
    if (Watch* const watch = watch_on(load)) watch->value = value_at(load.span());
  }

  // A test that one site began goes on at the others of its loop, even if they are known to poll.
  [[nodiscard]] bool doubts(const Access& load) {
    const Watch* const watch = watch_on(load);
    return order_.polls.count(load.site) == 0 || (watch != nullptr && !watch->proved);
  }

  // For a volatile load that may race. Returns whether it is shown an old value. A wait may have
  // begun with the thread's `previous` load of that place, before there was any store.
  bool tests(const Access& load, std::optional<Site> previous) {
    if (load.bytes > sizeof(Value)) return false;
    threads_.resize(running.thread_count);
    Waiter& waiter = threads_[running.number];
    const Value value = value_at(load.span());
    const auto [found, is_new] = waiter.watches.try_emplace(load.address);
    Watch& watch = found->second;
    if (is_new) watch.value = old_value(load, value);
    if (is_new && previous) watch.first = previous;
    if (watch.proved && watch.value == value) order_.polls.insert(load.site);
    if (watch.proved && watch.value != value) watch = {watch.value};
    watch.sites.insert(load.site);
    const Moment last_load = std::exchange(watch.moment, running.moment);
    if (watch.value == value) {
      ++watch.loads;
      waiter.loads_since_news += watch.waited ? 1 : 0;
      return false;
    }
    if (!watch.waited && ++watch.loads <= patience) {
      ++running.changes;
      shown_ = load.span();
      true_value_ = value;
      std::memcpy(pointer_to(shown_.start), &watch.value, shown_.bytes);
      return true;
    }
    watch.value = value;
    watch.waited = waiter.has_news = true;
    waiter.loads_since_news = 0;
    waiter.depth = depth_of_loop_since(last_load);
    return false;
  }

  // For a volatile store after the thread's own load of that place. Threads that take turns each
  // wait for a value of their own. Returns the store of another thread that waited for this same
  // one.
  std::optional<Touch> rival_of(const Access& store, Site own_load) {
    if (store.bytes > sizeof(Value)) return std::nullopt;
    if (setters_.size() > most_remembered) setters_.clear();
    const Touch rival =
        std::exchange(setters_[{key_of(store), value_at(store.span())}], order_.touch_for(store));
    const bool races =
        order_.polls.count(own_load) > 0 && !order_.synchronised(rival, store.region->shared());
    return races ? std::optional(rival) : std::nullopt;
  }

  // Before anything else can look at the memory.
  void put_back() {
    if (RARELY(shown_.bytes != 0))
      std::memcpy(pointer_to(shown_.start), &true_value_, std::exchange(shown_.bytes, 0));
  }

  // When a loop has ended, or the thread is at a barrier or has returned.
  void judge() {
    if (threads_.empty()) return;
    Waiter& waiter = threads_[running.number];
    const bool still_in_loop = waiter.depth != 0 && waiter.depth <= running.thread->frames.size();
    if (!waiter.has_news || still_in_loop) return;
    waiter.has_news = false;
    std::size_t loads_in_a_round = 0;
    for (const auto& [address, watch] : waiter.watches) {
      loads_in_a_round += watch.loads > 1 && !watch.proved ? watch.sites.size() : 0;
    }
    if (waiter.loads_since_news >= loads_in_a_round) return;
    for (auto& [address, watch] : waiter.watches) {
      watch.proved = watch.loads > 1;
      if (watch.proved) order_.polls.insert(watch.sites.begin(), watch.sites.end());
      if (watch.proved && watch.first) order_.polls.insert(*watch.first);
    }
  }

 private:
  using Value = std::uint64_t;

  // A loop that reads one place a fixed number of times passes for a poll only if it ends just
  // then, so the number is one that nobody counts to.
  static constexpr std::size_t patience = 42;
  static constexpr std::size_t most_remembered = std::size_t{1} << 16;

  struct Before {
    Value oldest, latest;  // What the place held before its unordered stores, and before the last.
    Serial block;
    Clock clock;
  };
  struct Watch {
    Value value = 0;  // That the thread last got.
    std::size_t loads = 0;
    bool waited = false, proved = false;
    Moment moment = 0;
    std::set<Site> sites = {};
    std::optional<Site> first = {};
  };
  struct Waiter {
    std::map<Address, Watch> watches;
    bool has_news = false;
    std::size_t loads_since_news = 0, depth = 0;
  };

  [[nodiscard]] Address key_of(const Access& access) const {
    return running.key_of(access.address, *access.region);
  }

  Watch* watch_on(const Access& load) {
    if (threads_.empty()) return nullptr;
    std::map<Address, Watch>& watches = threads_[running.number].watches;
    const auto found = watches.find(load.address);
    return found != watches.end() ? &found->second : nullptr;
  }

  [[nodiscard]] Value old_value(const Access& load, Value current) const {
    const auto found = before_.find(key_of(load));
    if (found == before_.end()) return current;
    const Value mask = bits_of(load.bytes);
    const Before& before = found->second;
    return mask & ((before.oldest & mask) != current ? before.oldest : before.latest);
  }

  // Of the innermost loop that was running at that moment and still is, or 0.
  [[nodiscard]] std::size_t depth_of_loop_since(Moment moment) const {
    const std::vector<Frame>& frames = running.thread->frames;
    return frames.rend() - std::find_if(frames.rbegin(), frames.rend(), [&](const Frame& frame) {
             return frame.is_loop() && frame.began <= moment;
           });
  }

  Running& running;
  Order& order_;
  std::unordered_map<Address, Before> before_;
  std::map<std::pair<Address, Value>, Touch> setters_;
  std::vector<Waiter> threads_;  // Empty until a load of this block is tested.
  Span shown_;
  Value true_value_ = 0;
};

}  // namespace checker
