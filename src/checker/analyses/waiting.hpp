// Threads that wait in a loop for a store which no thread of their block will make. While memory
// stays the same, a thread whose variables are the same in two rounds will go round for ever.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "analysis.hpp"

namespace checker {

class Waiting : public Analysis {
 public:
  using Analysis::Analysis;

  void block_begins() { polls_ = 0; }
  void atomic_changed_memory() { polls_ = 0; }
  [[gnu::always_inline]] void access(const Access& access) {
    const bool may_poll = access.manner != Manner::plain && access.action != Action::store;
    polls_ = may_poll ? polls_ + 1 : 0;
    if (RARELY(polls_ >= suspicious)) note_poll(access.address);
  }

  void round_begins(std::uint64_t registers) {
    if (polls_ < suspicious) return;
    std::size_t state = registers;
    for (const Local& local : running.thread->locals.all()) {
      const std::string_view bytes(pointer_to(local.span.start), local.span.bytes);
      if (local.alive) state = state * 31 + std::hash<std::string_view>{}(bytes);
    }
    Waiter& own = waiters_[running.number];
    own.loops = true;
    if (std::exchange(running.thread->frames.back().state, state) == state) own.stuck = true;
    const bool all_had_a_turn = polls_ > suspicious * 16;
    if (all_had_a_turn && own.stuck &&
        std::none_of(waiters_.begin(), waiters_.end(),
                     [](const Waiter& other) { return other.loops && !other.stuck; })) {
      report();
    }
  }

 private:
  static constexpr std::size_t suspicious = 4096;
  // For a thread that counts its rounds, and so is never seen to be stuck.
  static constexpr std::size_t most_polls = std::size_t{1} << 24;

  struct Waiter {
    bool loops = false, stuck = false;
    Address address = 0;
    std::size_t polls = 0;
  };

  [[gnu::noinline]] void note_poll(Address address) {
    if (polls_ == suspicious) waiters_.assign(running.thread_count, {});
    Waiter& own = waiters_[running.number];
    if (own.address == 0) own.address = address;
    if (own.address == address && ++own.polls > most_polls) report();
  }

  [[noreturn, gnu::cold]] void report() {
    const std::vector<Frame>& frames = running.thread->frames;
    const auto loop =
        std::find_if(frames.rbegin(), frames.rend(), [](const Frame& f) { return f.is_loop(); });
    const Line line = sites.line(loop != frames.rend() ? loop->site : running.thread->last_access);
    const std::string detail =
        running.who() + " waits here, and no other thread of its block can go on";
    context.in_doubt |= running.earlier_blocks_missing;
    if (running.lanes_held > 0) {
      context.stop(
          {line,
           Kind::endless_wait,
           {detail, std::string("AMD's lanes run in lockstep, so none leaves this loop until all "
                                "of its wavefront can")},
           "do the work and give back the lock inside the loop, or let one lane of each "
           "wavefront take it"});
    }
    if (running.block + 1 == running.blocks()) {
      context.stop({line, Kind::endless_wait, {detail}, ""});
    }
    context.stop({line,
                  Kind::cannot_model,
                  {detail},
                  "split the kernel into two launches: a GPU need not run blocks at the same time "
                  "either",
                  0,
                  "a wait for a later block"});
  }

  std::size_t polls_ = 0;  // Since anything else happened in the block.
  std::vector<Waiter> waiters_;
};

}  // namespace checker
