// Runs a launch's blocks one after another. Each GPU thread is a fiber, which runs until it has to
// wait and then hands over to the next: first within its warp, then to the next warp.
// An observer may pause a block when all of its threads have had a turn.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include <hip/core/fiber.hpp>
#include <hip/core/lanes.hpp>
#include <hip/detail/launch.hpp>

namespace hip_cpu {

class Block {
 public:
  static inline thread_local Block* running = nullptr;

  explicit Block(bool watched = false, std::size_t stack_bytes = Fiber::most_stack_bytes)
      : watched_(watched), stack_bytes_(stack_bytes) {}

  void prepare(const Launch& launch) {
    launch_ = &launch;
    gridDim = launch.grid;
    blockDim = launch.block;
    const dim3 sides = launch.block;
    const unsigned count = sides.x * sides.y * sides.z;
    const unsigned lanes = model().lanes;
    // Fibers are kept from launch to launch: making one is slow.
    while (threads_.size() < count) {
      threads_.push_back({std::make_unique<Fiber>(run_threads, stack_bytes_, threads_.size())});
    }
    warps_.resize((count + lanes - 1) / lanes);
    for (unsigned i = 0; i < count; ++i) {
      threads_[i].index = {i % sides.x, i / sides.x % sides.y, i / sides.x / sides.y};
      Warp& warp = warps_[i / lanes];
      warp.watched = watched_;
      warp.first_thread = i / lanes * lanes;
      warp.present = whole_warp >> (most_lanes - 1 - i % lanes);
    }
  }

  // Returns hipErrorNotReady if the block is paused, or the error with which it was abandoned.
  hipError_t run(std::uint64_t number) {
    blockIdx = {unsigned(number % gridDim.x), unsigned(number / gridDim.x % gridDim.y),
                unsigned(number / gridDim.x / gridDim.y)};
    if (std::exchange(in_mid_kernel_, false)) {
      for (Thread& own : threads_) own.fiber->restart();
    }
    for (Warp& warp : warps_) {
      warp.ready = warp.present;
      warp.yielded = warp.meeting = warp.at_barrier = warp.returned = 0;
    }
    votes_ = 0;
    return resume();
  }

  hipError_t resume() {
    warp_ = first_warp();
    running = this;
    hand_over(host_);
    running = nullptr;
    in_mid_kernel_ |= error_ != hipSuccess;
    return std::exchange(error_, hipSuccess);
  }

  // All that a paused block needs to go on, but for its shared memory.
  struct Image {
    std::vector<Fiber::Image> fibers;
    std::vector<Warp> warps;
    uint3 index;
    unsigned votes, counted_votes;
  };
  [[nodiscard]] Image image() const {
    Image own{{}, warps_, blockIdx, votes_, counted_votes_};
    for (std::size_t i = 0; i < count_of(blockDim); ++i)
      own.fibers.push_back(threads_[i].fiber->image());
    return own;
  }
  void restore(Image own) {
    for (std::size_t i = 0; i < own.fibers.size(); ++i) threads_[i].fiber->restore(own.fibers[i]);
    warps_ = std::move(own.warps);
    blockIdx = own.index;
    votes_ = own.votes;
    counted_votes_ = own.counted_votes;
  }

  // From the next round on, the last thread goes first.
  void turn_round() { turns_round_ = true; }

  // The others finish their turns, and then the block is abandoned.
  [[noreturn]] void drop_thread() {
    error_ = hipErrorLaunchFailure;
    warp_->returned |= only(lane_);
    Context never_resumed;
    hand_over(never_resumed);
    std::abort();
  }

  [[noreturn]] void abandon(hipError_t error) {
    error_ = error;
    Context never_resumed;
    never_resumed.switch_to(host_);
    std::abort();
  }

  unsigned barrier(bool vote) {
    votes_ += vote ? 1 : 0;
    pause(&Warp::at_barrier);
    return counted_votes_;
  }

  void yield() { pause(&Warp::yielded); }

  void polled(const volatile void* address) {
    Thread& own = thread();
    own.polls = address != nullptr && address == own.polled ? own.polls + 1 : 0;
    own.polled = address;
    if (own.polls >= patience) yield();
  }

  const Warp& meet(Meeting meeting) {
    if constexpr (observed) {
      if (watched_) observer::lane_comes(meeting);
    }
    meeting.party.mask &= warp_->present;
    warp_->meetings[lane_] = meeting;
    pause(&Warp::meeting);
    return *warp_;
  }

  [[nodiscard]] unsigned lane() const { return lane_; }

 private:
  static constexpr unsigned patience = 16;

  struct Thread {
    std::unique_ptr<Fiber> fiber;
    uint3 index = {};
    const volatile void* polled = nullptr;
    unsigned polls = 0;
  };

  [[noreturn]] static void run_threads() {
    for (;;) run_thread();
  }

  // Not inlined: the fiber's next turn may be on another host thread, with other thread_locals.
  [[gnu::noinline]] static void run_thread() {
    Block& block = *running;
    block.thread().polled = nullptr;
    block.launch_->run_thread(block.launch_->call);
    block.pause(&Warp::returned);
  }

  Thread& thread() { return threads_[warp_->first_thread + lane_]; }

  void pause(Lanes Warp::*reason) {
    if constexpr (observed) {
      if (watched_)
        observer::thread_pauses(reason == &Warp::at_barrier, reason == &Warp::returned,
                                reason == &Warp::yielded);
    }
    warp_->*reason |= only(lane_);
    hand_over(*thread().fiber);
  }

  void hand_over(Context& from) {
    if (warp_->ready == 0 && !find_ready_warp()) return from.switch_to(host_);
    lane_ = observed && backwards_ ? last_of(warp_->ready) : first_of(warp_->ready);
    warp_->ready &= ~only(lane_);
    Thread& next = thread();
    threadIdx = next.index;
    if constexpr (observed) {
      const unsigned number = warp_->first_thread + lane_;
      if (watched_) observer::thread_runs(number, next.fiber->stack(), stack_bytes_);
    }
    if (next.fiber.get() != &from) from.switch_to(*next.fiber);
  }

  bool find_ready_warp() {
    while (warp_->ready == 0) {
      if (warp_->meeting != 0 && warp_->settle_meetings()) break;
      if constexpr (observed) {
        if (watched_) observer::warp_pauses();
      }
      if (warp_ != (backwards_ ? &warps_.front() : &warps_.back())) {
        warp_ += backwards_ ? -1 : 1;
      } else if (error_ == hipSuccess && begin_round()) {
        warp_ = first_warp();
      } else {
        return false;
      }
    }
    return true;
  }

  Warp* first_warp() {
    backwards_ = turns_round_;
    return backwards_ ? &warps_.back() : &warps_.front();
  }

  // Threads that yielded get another turn. Only when there are none does the barrier open.
  bool begin_round() {
    const auto any = [this](Lanes Warp::*reason) {
      return std::any_of(warps_.begin(), warps_.end(), [=](Warp& w) { return w.*reason != 0; });
    };
    Lanes Warp::*reason = &Warp::yielded;
    if (!any(reason)) {
      reason = &Warp::at_barrier;
      if (!any(reason)) return false;
      if constexpr (observed) {
        if (watched_) observer::barrier_opens();
      }
      counted_votes_ = std::exchange(votes_, 0);
    }
    for (Warp& warp : warps_) warp.ready = std::exchange(warp.*reason, 0);
    if constexpr (observed) {
      if (observer::block_pauses(watched_, reason == &Warp::yielded)) error_ = hipErrorNotReady;
    }
    return error_ == hipSuccess;
  }

  bool watched_, in_mid_kernel_ = false, backwards_ = false, turns_round_ = false;
  std::size_t stack_bytes_;
  const Launch* launch_ = nullptr;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  Warp* warp_ = nullptr;
  unsigned lane_ = 0, votes_ = 0, counted_votes_ = 0;
  hipError_t error_ = hipSuccess;
  Context host_;
};

}  // namespace hip_cpu
