// Flags that a kernel raises for a host that polls them, and what each change tells that host.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <utility>

#include "context.hpp"

namespace checker {

// Here a kernel has ended before the host can look. So the host is shown each of a flag's values in
// turn, from the one before the launch, and learns no more than a GPU's host would.
class HostFlags {
 public:
  explicit HostFlags(Context& context) : context_(context), running(context.running) {}

  void launch_begins() {
    if (context_.streams.idle()) {
      changes_.clear();
      seen_.clear();
      published_.clear();
      count_ = 0;
    }
    fences_.clear();
    before_launch_ = context_.streams.stream();
    block_began_ = barrier_ = {};
  }
  void block_begins() { block_began_ = {running.block, running.moment}; }
  void barrier_opens() { barrier_ = {running.block, running.moment}; }
  void system_fence() { fences_[{running.block, running.number}] = running.moment; }
  void kernel_stores_data() { stored_[running.number] = running.moment; }

  // Just before it happens. `touch` is the access as the shadow has it.
  void kernel_changes(const Access& access, Touch touch) {
    if (count_ == most_changes) return;
    ++count_;
    releasing_ = access.releases;
    if (releasing_) ++touch.clock;  // It is its own fence, and that ticks after the access.
    const bool block = publishes_block();
    const bool fenced = block || has_fenced(running.number);
    changes_[access.address].push_back({value_at(access.span()), access.bytes, touch, fenced, block,
                                        fenced ? before_launch_ : StreamOrder::Known{}});
  }

  // An earlier value, if the host is to see one.
  std::optional<std::uint64_t> host_polls(Span flag) {
    const auto found = changes_.find(flag.start);
    if (found == changes_.end()) return std::nullopt;
    std::list<Change>& changes = found->second;
    while (!changes.empty() && (changes.front().awaited || is_complete(changes.front()))) {
      learn(flag.start, changes.front());
      changes.pop_front();
    }
    if (changes.empty() || changes.front().bytes != flag.bytes) return std::nullopt;
    changes.front().awaited = true;
    return changes.front().before;
  }
  void host_changes(Address flag) { changes_.erase(flag); }

  [[nodiscard]] bool host_has_seen(Address flag, const Touch& change) const {
    const auto found = seen_.find(flag);
    return found != seen_.end() && change.serial <= found->second && !is_changing(flag);
  }
  [[nodiscard]] bool host_knows_of(const Touch& store) const {
    const auto before = [&](unsigned thread) {
      const auto found = published_.find({store.serial, thread});
      return found != published_.end() && store.clock < found->second;
    };
    return before(store.thread) || before(any_thread);
  }

 private:
  static constexpr std::size_t most_changes = 1 << 14;  // Later ones tell the host nothing.
  static constexpr unsigned any_thread = hip_cpu::most_threads;

  struct Change {
    std::uint64_t before;
    std::size_t bytes;
    Touch touch;
    bool publishes_thread, publishes_block;
    StreamOrder::Known earlier_work;
    bool awaited = false;
  };
  struct Latest {  // Blocks may take turns, so it may be another's.
    std::uint64_t block = 0;
    Moment moment = 0;
  };

  [[nodiscard]] Moment own(const Latest& latest) const {
    return latest.block == running.block ? latest.moment : 0;
  }
  [[nodiscard]] Moment fence_of(unsigned thread) const {
    if (releasing_ && thread == running.number) return running.moment;
    const auto found = fences_.find({running.block, thread});
    return found != fences_.end() ? found->second : 0;
  }
  [[nodiscard]] bool has_fenced(unsigned thread) const {
    return fence_of(thread) != 0 && stored_[thread] <= fence_of(thread);
  }

  // The others' stores come before a barrier. Either each has fenced its own, or this one fences
  // after the barrier.
  [[nodiscard]] bool publishes_block() const {
    const Moment barrier = own(barrier_);
    if (barrier == 0 || (fences_.empty() && !releasing_)) return false;
    for (unsigned thread = 0; thread < running.thread_count; ++thread) {
      if (stored_[thread] <= own(block_began_)) continue;
      const bool by_itself =
          has_fenced(thread) && (thread == running.number || fence_of(thread) < barrier);
      if (!by_itself && (stored_[thread] > barrier || fence_of(running.number) < barrier))
        return false;
    }
    return true;
  }

  [[nodiscard]] bool is_complete(const Change& change) const {
    return context_.streams.covers(context_.streams.host(), change.touch.serial);
  }
  [[nodiscard]] bool is_changing(Address flag) const {
    const auto found = changes_.find(flag);
    return found != changes_.end() && !found->second.empty();
  }

  void learn(Address flag, const Change& change) {
    const Touch& touch = change.touch;
    if (count_ < most_changes) seen_[flag] = std::max(seen_[flag], touch.serial);
    if (!change.publishes_thread) return;
    std::uint32_t& until =
        published_[{touch.serial, change.publishes_block ? any_thread : unsigned{touch.thread}}];
    until = std::max<std::uint32_t>(until, touch.clock);
    context_.streams.host_waits(change.earlier_work);
  }

  Context& context_;
  Running& running;
  std::array<Moment, hip_cpu::most_threads> stored_{};  // Last, to memory that the host can see.
  std::map<std::pair<std::uint64_t, unsigned>, Moment> fences_;
  Latest block_began_, barrier_;
  bool releasing_ = false;
  StreamOrder::Known before_launch_;
  std::map<Address, std::list<Change>> changes_;
  std::size_t count_ = 0;
  std::map<Address, Serial> seen_;
  std::map<std::pair<Serial, unsigned>, std::uint32_t> published_;  // Stores before this clock.
};

}  // namespace checker
