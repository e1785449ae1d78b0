// Crashes, the time limit and Ctrl-C. Each says where the program was.
#pragma once

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <string>
#include <vector>

#include "../analyses/crashes.hpp"
#include "ending.hpp"

namespace checker {

inline thread_local bool in_launch = false;

// A full stack leaves a handler no room of its own.
inline void give_thread_a_signal_stack() {
  constexpr std::size_t bytes = std::size_t{1} << 20;
  thread_local const stack_t stack{pointer_to(SlotTable::reserve(bytes)), 0, bytes};
  thread_local const int given = sigaltstack(&stack, nullptr);
  static_cast<void>(given);
}

inline void on_crash(int signal, siginfo_t* info, void* /*context*/) {
  mode = Mode::unwatched;
  const Site site = sites.here();
  if (in_launch && hip_cpu::Block::running != nullptr) {
    const bool below_stack =
        signal == SIGSEGV && running.stack.start - address_of(info->si_addr) <= slot_bytes;
    report_crash(site,
                 below_stack ? stack_overflow : std::string("stops with: ") + strsignal(signal));
  }
  std::fflush(stdout);
  std::fprintf(stderr, "%s: the program crashed in host code: %s\n",
               sites.line(site).text().c_str(), strsignal(signal));
  end_run("crashed");
  std::_Exit(128 + signal);
}

class Stopwatch {
 public:
  Stopwatch() {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGRTMIN;  // The program may want SIGALRM.
    timer_create(CLOCK_MONOTONIC, &event, &timer_);
  }

  void ring_after(double seconds) const {
    const auto nanoseconds = static_cast<long>(seconds * 1e9);
    const itimerspec once{{}, {nanoseconds / 1000000000, nanoseconds % 1000000000}};
    timer_settime(timer_, 0, &once, nullptr);
  }

 private:
  timer_t timer_{};
};

inline const Stopwatch stopwatch;

inline void on_stop(int signal, siginfo_t* /*info*/, void* /*context*/) {
  static bool interrupted = false;
  static int tries = 0;
  interrupted |= signal == SIGINT;
  // The checker's own records may be half changed just now. Try again when the program itself runs.
  if (mode == Mode::unwatched && ++tries < 2000) return stopwatch.ring_after(0.0005);
  mode = Mode::unwatched;
  std::signal(SIGINT, SIG_DFL);
  const bool in_kernel = running.launch != nullptr && running.thread != nullptr;
  const Site site = in_kernel && !in_launch ? running.thread->site() : sites.here();
  const std::string where =
      in_kernel ? std::string("kernel ") + running.kernel + ", " + block_and_thread() : "host code";
  std::fflush(stdout);
  std::fprintf(
      stderr, "%s%s: %s in %s\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "",
      (site == Sites::root && in_kernel ? running.launch_line() : sites.line(site)).text().c_str(),
      interrupted ? "interrupted" : "out of time", where.c_str());
  end_run(interrupted ? "interrupted" : "timeout");
  std::_Exit(1);
}

inline void catch_signals() {
  sites.here();  // The first backtrace loads a library, which no handler should have to do.
  give_thread_a_signal_stack();
  const auto handle = [](int signal, void (*handler)(int, siginfo_t*, void*), int flags) {
    struct sigaction action {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | flags;
    sigaction(signal, &action, nullptr);
  };
  // A crashed thread leaves its handler by a jump, so the signal must not stay blocked.
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    handle(signal, on_crash, SA_NODEFER);
  }
  for (const int signal : {SIGINT, SIGRTMIN}) handle(signal, on_stop, SA_RESTART);
  stopwatch.ring_after(settings.timeout);
}

}  // namespace checker
