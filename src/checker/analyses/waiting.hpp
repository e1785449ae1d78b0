// Tells when a block waits for others, and when it is stuck. While global memory stays the same, a
// block whose threads and shared memory are the same in two rounds will go round for ever.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis.hpp"

namespace checker {

class Waiting : public Analysis {
 public:
  using Analysis::Analysis;

  void block_begins() {
    waiters_.clear();
    quiet_ = {};
  }
  void block_swaps(Shelf& shelf) { shelf.swap(waiters_, quiet_); }

  [[gnu::always_inline]] void access(const Access& access) {
    if (access.action == Action::store) {
      running.changes += access.region->shared() ? 0 : 1;
    } else if (RARELY(access.manner != Manner::plain)) {
      note_poll(access);
    }
  }
  void atomic_changed_memory() { running.changes += last_poll_is_global_ ? 1 : 0; }

  [[nodiscard]] bool polls_in_vain(Address address) const {
    return running.number < waiters_.size() && waiters_[running.number].in_vain > 0 &&
           waiters_[running.number].last.address == address;
  }

  // All threads have had a turn.
  void round_ends() {
    if (quiet_.changes != running.changes) quiet_ = {running.changes};
    // Another of its own threads may have ended the wait.
    if (running.wait == Wait::polls && running.polled.bytes != 0 &&
        changes_at_poll_ != running.changes)
      running.wait = Wait::turn;
    const std::uint64_t round = ++quiet_.rounds;
    const std::uint64_t since = round - (std::uint64_t{1} << hip_cpu::last_of(round));
    if (round < (running.wait == Wait::polls ? 4 : 512) ||
        (running.wait != Wait::polls && since > round / 64))
      return;
    const std::size_t state = state_of_block();
    if (state == quiet_.state && round > quiet_.since + most_yields) running.wait = Wait::stuck;
    if (since == 0 || quiet_.state == 0) quiet_ = {quiet_.changes, round, state, round};
  }

  // One for each place at which threads of the block wait. Those in a loop come first.
  [[nodiscard, gnu::cold]] std::vector<Detail> explain() const {
    std::vector<Detail> details;
    std::set<Line> told;
    for (const bool spins : {true, false}) {
      for (unsigned i = 0; i < running.thread_count; ++i) {
        const Thread& thread = running.threads[i];
        const bool polls = i < waiters_.size() && waiters_[i].last.region != nullptr;
        const auto loop = std::find_if(thread.frames.rbegin(), thread.frames.rend(),
                                       [](const Frame& f) { return f.round > 1; });
        const bool in_loop =
            loop != thread.frames.rend() &&
            (thread.yielded || (polls && sites.lies_in(waiters_[i].last.site, loop->site)));
        const Line line = sites.line(in_loop ? loop->site : thread.site());
        if (thread.returned || in_loop != spins || !told.insert(line).second) continue;
        const std::string what = running.wait == Wait::grid ? "for every block of the grid"
                                 : !in_loop                 ? "for other threads of its block"
                                 : polls ? "for a change at " + waiters_[i].last.place()
                                         : "in a loop that changes nothing";
        details.emplace_back(line, running.who(i) + " waits here, " + what);
      }
    }
    return details;
  }

 private:
  // The second is for a wait that reads many places, or takes a lock to look. The last is for a
  // thread that counts its rounds, and so is never the same.
  static constexpr std::size_t patience = 2, polls_in_a_turn = 4096,
                               most_polls = std::size_t{1} << 24;
  static constexpr std::uint64_t most_yields = 6;  // That a thread makes at one access.

  struct Waiter {
    Access last{};
    std::uint64_t changes = 0;
    std::size_t in_all = 0,
                in_vain = 0;  // The latter are of one place, while memory stays the same.
  };
  struct Quiet {  // Since global memory last changed.
    std::uint64_t changes = 0, rounds = 0;
    std::size_t state = 0;
    std::uint64_t since = 0;  // The round that had this state.
  };

  [[gnu::noinline]] void note_poll(Access poll) {
    last_poll_is_global_ = !poll.region->shared();
    if (!running.hands_off) return;
    waiters_.resize(running.thread_count);
    Waiter& own = waiters_[running.number];
    const bool is_same = std::exchange(own.changes, running.changes) == running.changes &&
                         own.last.address == poll.address;
    own.in_vain = is_same ? own.in_vain + 1 : 0;
    own.last = poll;
    const bool repeats = own.in_vain == patience || own.in_vain % 64 == 63;
    if (last_poll_is_global_ && (repeats || ++own.in_all % polls_in_a_turn == 0) &&
        running.wait < Wait::polls) {
      running.wait = Wait::polls;
      changes_at_poll_ = running.changes;
      running.polled = repeats && poll.bytes <= 8 ? poll.span() : Span{};
    }
    if (own.in_vain * running.resident > most_polls) running.wait = Wait::stuck;
  }

  [[nodiscard, gnu::noinline]] std::size_t state_of_block() const {
    std::size_t state = 1;
    const auto add = [&](std::uint64_t number) {
      state = (state ^ state >> 29 ^ number) * 0x9E37'79B9'7F4A'7C15;
    };
    const auto add_bytes = [&](Span span) {
      add(std::hash<std::string_view>{}({pointer_to(span.start), span.bytes}));
    };
    for (unsigned i = 0; i < running.thread_count; ++i) {
      const Thread& thread = running.threads[i];
      add(thread.returned ? 0 : thread.last_access + 1);
      if (thread.returned) continue;
      for (const Frame& frame : thread.frames) {
        add(frame.site);
        add(frame.registers == always_new ? frame.round : frame.registers);
      }
      for (const Local& local : thread.locals.all()) {
        if (local.alive) add_bytes(local.span);
      }
    }
    for (const Region* const region : running.regions) {
      if (region->shared()) add_bytes(region->usable);
    }
    return state;
  }

  std::vector<Waiter> waiters_;  // Empty until the block polls.
  Quiet quiet_;
  std::uint64_t changes_at_poll_ = 0;
  bool last_poll_is_global_ = false;
};

}  // namespace checker
