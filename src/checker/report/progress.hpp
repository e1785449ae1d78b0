// On a terminal, shows how far a long launch has come.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cinttypes>
#include <cstdio>

#include "../analyses/analysis.hpp"

namespace checker {

class Progress : public Analysis {
 public:
  void launch_begins() { next_ = Clock::now() + std::chrono::seconds(1); }

  void block_ends() {
    if (!on_terminal_ || Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(200);
    shown_ = true;
    // The cursor goes back, so that whatever comes next is written over it.
    std::fprintf(stderr, "\033[K%s: block %" PRIu64 " of %" PRIu64 "\r", running.kernel,
                 block_number() + 1, count_of(gridDim));
  }

  void launch_ends() {
    if (std::exchange(shown_, false)) std::fprintf(stderr, "\033[K");
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_ = isatty(STDERR_FILENO) != 0, shown_ = false;
  Clock::time_point next_;
};

}  // namespace checker
