// Says early that a check will take long, and on a terminal shows how far a launch has come.
#pragma once

#include <unistd.h>

#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <string>
#include <utility>

#include "../model/running.hpp"

namespace checker {

inline double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return double(now.tv_sec) + double(now.tv_nsec) / 1e9;
}

class Progress {
 public:
  void launch_begins() { began_ = shown_at_ = now(); }

  void launch_ends() {
    earlier_launches_ += now() - began_;
    if (std::exchange(shown_, false)) std::fprintf(stderr, "\033[K");
  }

  void update(const Running& running, bool advises) {
    const double spent = now() - began_;
    const bool is_long = spent > 2 && (running.block > 0 ? estimate(running) > 10 : spent > 4);
    if (advises && (is_long || earlier_launches_ + spent > 20) && !std::exchange(advised_, true)) {
      std::fprintf(stderr, "%s%s: note: %s\n", on_terminal_ ? "\033[K" : "",
                   running.launch_line.text().c_str(),
                   advice(is_long ? &running : nullptr).c_str());
    }
    if (!on_terminal_ || spent < 1 || now() < shown_at_ + 0.2) return;
    shown_at_ = now();
    shown_ = true;
    // The cursor goes back, so that whatever comes next is written over it.
    std::fprintf(stderr, "\033[K%s: block %" PRIu64 " of %" PRIu64 "\r", running.kernel,
                 running.block + 1, running.blocks());
  }

  [[nodiscard]] std::string advice(const Running* running) const {
    const auto seconds = [](double value) { return std::to_string(std::lround(value)) + " s"; };
    const std::string cost =
        running == nullptr ? "the launches so far took " + seconds(earlier_launches_) + " to check"
                           : std::string("this launch of ") + running->kernel + " takes " +
                                 (running->block > 0 ? "about " : "at least ") +
                                 seconds(estimate(*running)) + " to check in full";
    return cost + "; --quick watches some blocks of every different launch, and skips repeats";
  }

 private:
  // The processor's time, so that a busy machine changes nothing that is printed.
  static double now() { return seconds_on(CLOCK_PROCESS_CPUTIME_ID); }

  [[nodiscard]] double estimate(const Running& running) const {
    return (now() - began_) * double(running.blocks()) / double(std::max<Moment>(running.block, 1));
  }

  bool on_terminal_ = isatty(STDERR_FILENO) != 0, shown_ = false, advised_ = false;
  double began_ = 0, shown_at_ = 0, earlier_launches_ = 0;
};

}  // namespace checker
