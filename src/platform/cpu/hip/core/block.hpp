// Runs a launch's blocks one after another. Each GPU thread is a fiber, which runs until it has to
// wait and then hands over to the next: first within its warp, then to the next warp.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include <hip/core/fiber.hpp>
#include <hip/core/lanes.hpp>
#include <hip/detail/atomics.hpp>
#include <hip/detail/launch.hpp>

namespace hip_cpu {

class Block {
 public:
  static inline HIP_CPU_PER_LAUNCH Block* running = nullptr;

  void prepare(const Launch& launch) {
    launch_ = &launch;
    const dim3 sides = launch.block;
    const unsigned count = sides.x * sides.y * sides.z;
    const unsigned lanes = model().lanes;
    // Fibers are kept from launch to launch: making one is slow.
    while (threads_.size() < count) {
      threads_.push_back({std::make_unique<Fiber>(run_threads, threads_.size())});
    }
    warps_.resize((count + lanes - 1) / lanes);
    for (unsigned i = 0; i < count; ++i) {
      threads_[i].index = {i % sides.x, i / sides.x % sides.y, i / sides.x / sides.y};
      Warp& warp = warps_[i / lanes];
      warp.first_thread = i / lanes * lanes;
      warp.present = whole_warp >> (most_lanes - 1 - i % lanes);
    }
  }

  // Returns hipSuccess, or the error with which the launch was abandoned.
  hipError_t run() {
    for (Warp& warp : warps_) {
      warp.ready = warp.present;
      warp.yielded = warp.meeting = warp.at_barrier = warp.returned = 0;
    }
    warp_ = warps_.data();
    votes_ = 0;
    running = this;
    hand_over(host_);
    running = nullptr;
    if (error_ != hipSuccess) threads_.clear();  // Their fibers stand in mid-kernel.
    return std::exchange(error_, hipSuccess);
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
    if (own.polls < patience) return;
    if constexpr (observed) observer::thread_spins();
    yield();
  }

  const Warp& meet(Meeting meeting) {
    if constexpr (observed) {
      if (meeting.party.masked && (meeting.party.mask & only(lane_)) == 0) {
        observer::lane_not_in_mask(meeting.party.mask);
      }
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
    for (;;) {
      running->thread().polled = nullptr;
      running->launch_->run_thread(running->launch_->call);
      running->pause(&Warp::returned);
    }
  }

  Thread& thread() { return threads_[warp_->first_thread + lane_]; }

  void pause(Lanes Warp::*reason) {
    if constexpr (observed) observer::thread_pauses(reason == &Warp::returned);
    warp_->*reason |= only(lane_);
    hand_over(*thread().fiber);
  }

  void hand_over(Context& from) {
    if (warp_->ready == 0 && !find_ready_warp()) return from.switch_to(host_);
    lane_ = first_of(warp_->ready);
    warp_->ready &= warp_->ready - 1;
    Thread& next = thread();
    threadIdx = next.index;
    if constexpr (observed) {
      observer::thread_runs(warp_->first_thread + lane_, next.fiber->stack(), Fiber::stack_bytes);
    }
    if (next.fiber.get() != &from) from.switch_to(*next.fiber);
  }

  bool find_ready_warp() {
    while (warp_->ready == 0) {
      if (warp_->meeting != 0 && warp_->settle_meetings()) break;
      if constexpr (observed) observer::warp_pauses();
      if (warp_ != &warps_.back()) {
        ++warp_;
      } else if (begin_round()) {
        warp_ = warps_.data();
      } else {
        return false;
      }
    }
    return true;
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
      if constexpr (observed) observer::barrier_opens();
      counted_votes_ = std::exchange(votes_, 0);
    }
    for (Warp& warp : warps_) warp.ready = std::exchange(warp.*reason, 0);
    return true;
  }

  const Launch* launch_ = nullptr;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  Warp* warp_ = nullptr;
  unsigned lane_ = 0, votes_ = 0, counted_votes_ = 0;
  hipError_t error_ = hipSuccess;
  Context host_;
};

inline Block& running_block() {
  if (Block::running == nullptr) cannot_model("a barrier or warp function outside a kernel");
  return *Block::running;
}

HIP_CPU_CORE void cannot_model(const char* feature) {
  if constexpr (observed) observer::cannot_model(feature);
  std::fprintf(stderr, "error: the cpu platform cannot model %s\n", feature);
  std::abort();
}

HIP_CPU_CORE unsigned barrier(bool vote) {
  return running_block().barrier(vote);
}
HIP_CPU_CORE void yield() {
  running_block().yield();
}
HIP_CPU_CORE void polled(const volatile void* address) {
  if (Block::running != nullptr) Block::running->polled(address);
}
HIP_CPU_CORE unsigned own_lane() {
  return running_block().lane();
}

HIP_CPU_CORE void synchronise_lanes(Lanes mask, bool skip_returned) {
  running_block().meet({WarpCall::synchronise, named(mask), skip_returned, 0});
}

HIP_CPU_CORE std::uint64_t shuffle_bits(const Party& party, std::uint64_t bits, unsigned lane) {
  const Warp& warp = running_block().meet({WarpCall::shuffle, party, false, bits});
  if (lane < most_lanes && (warp.met[own_lane()] & only(lane)) != 0) return warp.offered[lane];
  if constexpr (observed) observer::shuffle_reads_absent_lane(lane);
  return 0;  // Undefined on a GPU.
}

HIP_CPU_CORE Lanes vote(const Party& party, bool yes) {
  const Warp& warp = running_block().meet({WarpCall::vote, party, false, yes ? 1U : 0U});
  Lanes ayes = 0;
  for (Lanes left = warp.met[own_lane()]; left != 0; left &= left - 1) {
    ayes |= warp.offered[first_of(left)] << first_of(left);
  }
  return ayes;
}

HIP_CPU_CORE Lanes gather(const Party& party, std::uint64_t bits, std::uint64_t* of_lane) {
  const Warp& warp = running_block().meet({WarpCall::gather, party, false, bits});
  std::copy_n(warp.offered, most_lanes, of_lane);
  return warp.met[own_lane()];
}

}  // namespace hip_cpu
