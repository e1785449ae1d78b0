// Crashes, the time limit and Ctrl-C. Each says where the program was.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <exception>
#include <memory>
#include <string>

#include "run.hpp"

namespace checker {
namespace {

void on_crash(int signal, siginfo_t* info, void* /*context*/) {
  hip_cpu::Block* const block = hip_cpu::Block::running;
  if (block != nullptr && block != &run().block) block->abandon(hipErrorLaunchFailure);
  mode = Mode::checker;
  Context& context = run().context;
  if (block != nullptr) {
    const bool below_stack =
        signal == SIGSEGV && run().running.stack.start - address_of(info->si_addr) <= slot_bytes;
    report_crash(context.host_site(),
                 below_stack ? stack_overflow : std::string("stops with: ") + strsignal(signal));
  }
  if (!run().settings.runs_alone() && !run().journal.in_child()) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: the program crashed in host code: %s\n",
                 context.sites.line(context.host_site()).text().c_str(), strsignal(signal));
  }
  end_run(Status::failed);
  if (!run().settings.runs_alone() && !run().journal.in_child()) std::_Exit(128 + signal);
  std::signal(signal, SIG_DFL);  // It dies as it would have without the checker.
  std::raise(signal);
}

void ring_after(double seconds) {
  static const timer_t timer = [] {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGRTMIN;  // The program may want SIGALRM.
    timer_t made{};
    timer_create(CLOCK_MONOTONIC, &event, &made);
    return made;
  }();
  const auto nanoseconds = static_cast<long>(seconds * 1e9);
  const itimerspec once{{}, {nanoseconds / 1000000000, nanoseconds % 1000000000}};
  timer_settime(timer, 0, &once, nullptr);
}

void on_stop(int signal, siginfo_t* /*info*/, void* /*context*/) {
  static bool interrupted = false;
  static int tries = 0;
  interrupted |= signal != SIGRTMIN;
  // The checker's own records may be half changed just now. Try again when the program itself runs.
  if (mode == Mode::checker && ++tries < 2000) return ring_after(0.0005);
  mode = Mode::checker;
  Context& context = run().context;
  const Running& running = run().running;
  const bool in_launch = running.launch != nullptr;
  const bool in_block = hip_cpu::Block::running == &run().block;
  const Site site = context.host_site();
  const Line line = in_launch && (!in_block || site == Sites::root) ? running.launch_line
                                                                    : context.sites.line(site);
  const std::string where =
      !in_launch ? "host code"
                 : std::string("kernel ") + running.kernel + (in_block ? ", " + running.who() : "");
  std::fflush(stdout);
  std::fprintf(stderr, "%s%s: %s in %s\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "",
               line.text().c_str(), interrupted ? "interrupted" : "out of time", where.c_str());
  if (!interrupted && !run().settings.quick && running.launch_number > 0) {
    std::fprintf(stderr, "  %s\n", run().progress.advice(in_launch ? &running : nullptr).c_str());
  }
  end_run(interrupted ? Status::interrupted : Status::out_of_room);
  std::_Exit(1);
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*), int flags) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | flags;
  for (const int stop : {SIGINT, SIGTERM, SIGRTMIN}) {
    if (handler == on_stop) sigaddset(&action.sa_mask, stop);
  }
  sigaction(signal, &action, nullptr);
}

// A full stack leaves a handler no room of its own.
class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{memory_.get(), 0, bytes};
    sigaltstack(&stack, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    const stack_t none{nullptr, SS_DISABLE, 0};
    sigaltstack(&none, nullptr);
  }

 private:
  static constexpr std::size_t bytes = std::size_t{1} << 20;
  std::unique_ptr<char[]> memory_{new char[bytes]};
};

}  // namespace

void give_thread_a_signal_stack() {
  thread_local const SignalStack stack;
}

void catch_signals() {
  give_thread_a_signal_stack();
  // A crashed thread leaves its handler by a jump, so the signal must not stay blocked.
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    handle(signal, on_crash, SA_NODEFER);
  }
  handle(SIGRTMIN, on_stop, SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) {
    if (!run().settings.runs_alone()) handle(signal, on_stop, SA_RESTART);
  }
  ring_after(run().settings.timeout);
  // No kernel throws, so an exception that ends a launch is the checker's own failed allocation.
  static const std::terminate_handler usual = std::set_terminate([] {
    if (mode == Mode::checker && run().running.launch != nullptr) end_for_want_of_memory();
    usual();
  });
}

}  // namespace checker
