#include "workers.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <thread>
#include <vector>

#include "run.hpp"

namespace checker {
namespace {

thread_local std::uint64_t rounds_of_waiting = 0;

std::uint64_t cores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return static_cast<std::uint64_t>(std::max(CPU_COUNT(&allowed), 1));
}

class Crew {
 public:
  Crew(Backlog& backlog, std::uint64_t end) : backlog_(backlog), end_(end) {
    launch_.run_thread = [](const void* untyped) {
      const Call& call = *static_cast<const Call*>(untyped);
      call.kernel.unwatched(call.arguments);
    };
  }

  Unwatched work() {
    const std::uint64_t blocks = end_ - backlog_.front().first;
    const std::uint64_t threads = run().running.thread_count;
    // Blocks that hand data over run in one order. Each fiber takes two mappings, and some
    // addresses.
    const bool is_alone = run().running.hands_off || blocks * threads < 4096;
    const std::uint64_t count =
        is_alone ? 1
                 : std::min({cores(), blocks, 16384 / threads,
                             1 + free_bytes() / 4 / (threads * 2 * stack_bytes)});
    batch_ = std::clamp<std::uint64_t>(blocks / count / 64, 1, 256);
    auto& own_blocks = run().workers_blocks;
    while (own_blocks.size() < count)
      own_blocks.push_back(std::make_unique<hip_cpu::Block>(false, stack_bytes));
    std::vector<std::thread> workers;
    for (std::size_t i = 0; i < count; ++i)
      workers.emplace_back(&Crew::serve, this, own_blocks[i].get());
    const InMode at_rest(Mode::unwatched);  // A time-out may come now.
    for (std::thread& worker : workers) worker.join();
    return outcome_;
  }

 private:
  static constexpr std::size_t stack_bytes = std::size_t{128} * 1024;

  // It hands in the last batch, of which `rest` is left, and takes the next.
  Blocks exchange(std::uint64_t ended, Blocks rest) {
    const std::lock_guard lock(mutex_);
    outcome_.ended += ended;
    if (rest.first < rest.end) outcome_.failed.insert(rest.first++);
    if (rest.first < rest.end) {
      backlog_.insert(std::find_if(backlog_.begin(), backlog_.end(),
                                   [&](Blocks some) { return some.first > rest.first; }),
                      rest);
    }
    if (backlog_.empty() || backlog_[0].first >= end_ || !outcome_.failed.empty()) return {0, 0};
    const Blocks batch{backlog_[0].first,
                       std::min({backlog_[0].end, backlog_[0].first + batch_, end_})};
    if ((backlog_[0].first = batch.end) == backlog_[0].end) backlog_.pop_front();
    return batch;
  }

  void serve(hip_cpu::Block* block) {
    mode = Mode::checker;
    sigset_t for_the_host{};
    for (const int signal : {SIGINT, SIGTERM, SIGRTMIN}) sigaddset(&for_the_host, signal);
    pthread_sigmask(SIG_BLOCK, &for_the_host, nullptr);
    give_thread_a_signal_stack();
    block->prepare(launch_);
    for (Blocks batch = exchange(0, {0, 0}); batch.first < batch.end;) {
      std::uint64_t next = batch.first;
      mode = Mode::unwatched;
      while (next < batch.end && (rounds_of_waiting = 0, block->run(next) == hipSuccess)) ++next;
      mode = Mode::checker;
      batch = exchange(next - batch.first, {next, batch.end});
    }
  }

  hip_cpu::Launch launch_ = *run().running.launch;
  Backlog& backlog_;
  std::uint64_t end_, batch_ = 1;
  Unwatched outcome_;
  std::mutex mutex_;
};

}  // namespace

Unwatched run_unwatched(Backlog& backlog, std::uint64_t end) {
  return Crew(backlog, end).work();
}

void count_unwatched_round(bool some_yielded) {
  constexpr std::uint64_t most_rounds = 1 << 20;
  if (some_yielded && ++rounds_of_waiting > most_rounds)
    hip_cpu::Block::running->abandon(hipErrorLaunchTimeOut);
}

}  // namespace checker
