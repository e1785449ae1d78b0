#include "workers.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <thread>

#include "run.hpp"

namespace checker {
namespace {

class Crew {
 public:
  Crew(const hip_cpu::Launch& launch, std::deque<Blocks>& waiting)
      : launch_(launch), waiting_(waiting) {
    launch_.run_thread = [](const void* untyped) {
      const Call& call = *static_cast<const Call*>(untyped);
      call.kernel.unwatched(call.arguments);
    };
  }

  std::vector<std::uint64_t> work() {
    std::uint64_t blocks = 0;
    for (const auto& [first, end] : waiting_) blocks += end - first;
    // Each fiber takes two mappings, and some addresses.
    const std::uint64_t threads = run().running.thread_count;
    const std::uint64_t count = std::min(
        {std::uint64_t{cores()}, blocks, 16384 / threads,
         blocks * threads < 4096 ? 1 : 1 + free_bytes() / 4 / (threads * 2 * stack_bytes)});
    batch_ = std::clamp<std::uint64_t>(blocks / count / 64, 1, 256);
    auto& own_blocks = run().workers_blocks;
    while (own_blocks.size() < count) {
      own_blocks.push_back(std::make_unique<hip_cpu::Block>(false, stack_bytes));
    }
    std::vector<std::thread> workers;
    busy_ = count;
    for (std::size_t i = 0; i < count; ++i)
      workers.emplace_back(&Crew::serve, this, own_blocks[i].get());
    wait_for(workers);
    return crashed_;
  }

 private:
  static constexpr std::size_t stack_bytes = std::size_t{128} * 1024;

  void wait_for(std::vector<std::thread>& workers) {
    const InMode at_rest(Mode::host);  // A time-out may come now.
    std::unique_lock lock(mutex_);
    while (!done_.wait_for(lock, std::chrono::milliseconds(50), [this] { return busy_ == 0; })) {
      // A worker may be waiting for the block that crashed.
      const bool stuck = !crashed_.empty() && ++waits_since_crash_ > 40;
      if (seconds_on(CLOCK_MONOTONIC) < run().allowance.deadline && !stuck) continue;
      stops_ = true;
      for (std::thread& worker : workers) pthread_kill(worker.native_handle(), SIGRTMIN + 1);
    }
    lock.unlock();
    for (std::thread& worker : workers) worker.join();
  }

  Blocks take() {
    const std::lock_guard lock(mutex_);
    if (waiting_.empty() || stops_) return {0, 0};
    const Blocks batch{waiting_[0].first, std::min(waiting_[0].end, waiting_[0].first + batch_)};
    if ((waiting_[0].first = batch.end) == waiting_[0].end) waiting_.pop_front();
    return batch;
  }

  void give_up(Blocks rest, hipError_t error) {
    const std::lock_guard lock(mutex_);
    stops_ = true;
    if (error != hipErrorLaunchTimeOut) crashed_.push_back(rest.first++);
    if (rest.first < rest.end) waiting_.push_front(rest);
  }

  void serve(hip_cpu::Block* block) {
    mode = Mode::checker;
    sigset_t for_the_host{};
    for (const int signal : {SIGINT, SIGTERM, SIGRTMIN}) sigaddset(&for_the_host, signal);
    pthread_sigmask(SIG_BLOCK, &for_the_host, nullptr);
    give_thread_a_signal_stack();
    block->prepare(launch_);
    for (Blocks batch = take(); batch.first < batch.end;) {
      mode = Mode::unwatched;
      const hipError_t error = block->run(batch.first);
      mode = Mode::checker;
      if (error != hipSuccess) give_up(batch, error);
      if (error != hipSuccess || ++batch.first == batch.end) batch = take();
    }
    const std::lock_guard lock(mutex_);
    --busy_;
    done_.notify_one();
  }

  hip_cpu::Launch launch_;
  std::deque<Blocks>& waiting_;
  bool stops_ = false;
  std::uint64_t batch_ = 1, busy_ = 0, waits_since_crash_ = 0;
  std::vector<std::uint64_t> crashed_;
  std::mutex mutex_;
  std::condition_variable done_;
};

}  // namespace

unsigned cores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return static_cast<unsigned>(std::max(CPU_COUNT(&allowed), 1));
}

std::vector<std::uint64_t> run_unwatched(const hip_cpu::Launch& launch,
                                         std::deque<Blocks>& waiting) {
  return Crew(launch, waiting).work();
}

}  // namespace checker
