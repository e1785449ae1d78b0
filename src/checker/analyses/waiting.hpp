// Threads that wait in a loop for a store which no thread of their block will make.
#pragma once

#include <algorithm>
#include <cstddef>

#include "analysis.hpp"

namespace checker {

class Waiting : public Analysis {
 public:
  void block_begins() { polls_ = 0; }
  void barrier_opens() { polls_ = 0; }
  // A thread that works on is no sign of a standstill, but an atomic may be another poll.
  void access(const Access& access) {
    if (access.action == Action::store || (access.action == Action::load && !access.is_poll)) {
      polls_ = 0;
    }
  }

  void thread_spins() {
    const auto& frames = running.thread->frames;
    const auto loop =
        std::find_if(frames.rbegin(), frames.rend(), [](const Frame& f) { return f.waits != 0; });
    polls_ = loop != frames.rend() ? polls_ + 1 : 0;
    if (polls_ < patience) return;
    const std::string detail =
        block_and_thread() + " waits here, and no other thread of its block can go on";
    if (block_number() + 1 < count_of(gridDim)) {
      findings.report({sites.line(loop->site),
                       "the checker cannot model a wait for a later block",
                       {detail},
                       "split the kernel into two launches: a GPU need not run blocks at the same "
                       "time either"});
    } else {
      findings.report({sites.line(loop->site), "wait that never ends", {detail}, ""});
    }
    stop_launch();
  }

 private:
  static constexpr std::size_t patience = std::size_t{1} << 22;
  std::size_t polls_ = 0;
};

}  // namespace checker
