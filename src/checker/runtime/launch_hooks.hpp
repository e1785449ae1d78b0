// The cpu platform's observer of launches: passes each step on to the analyses.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>

#include <hip/detail/observer.hpp>

#include "../analyses/alignment.hpp"
#include "../analyses/warp_calls.hpp"
#include "accesses.hpp"
#include "markers.hpp"
#include "signals.hpp"

namespace hip_cpu::observer {

using namespace checker;

void launch_refused(const Launch& launch, const std::string& reason, const std::string& remedy) {
  const FromHost from_host;
  findings.report({line_in(launch.file, launch.line), "launch refused", {reason}, remedy});
  tell_all([](auto& analysis) { analysis.work_failed(); });
}

void launch_begins(const Launch& launch) {
  if (in_launch) cannot_model("launches from kernels");
  turn.lock();
  mode = Mode::unwatched;
  in_launch = true;
  give_thread_a_signal_stack();
  ++launches;
  running.launch = &launch;
  running.barrier_failed = false;
  running.thread_count = static_cast<unsigned>(count_of(launch.block));
  memory.dynamic().usable.bytes = launch.shared_bytes;
  streams.enqueue(launch.stream);
  tell_all([](auto& analysis) { analysis.launch_begins(); });
}

void launch_ends(bool completed) {
  mode = Mode::unwatched;
  tell_all([](auto& analysis) { analysis.launch_ends(); });
  if (!completed) {
    tell_all([](auto& analysis) { analysis.work_failed(); });
    running.threads = {};
  }
  tally_launch();
  running.launch = nullptr;
  running.thread = nullptr;
  in_launch = false;
  mode = Mode::host;
  turn.unlock();
}

void block_begins() {
  for (unsigned i = 0; i < running.thread_count; ++i) {
    running.threads[i].ran_kernel = running.threads[i].returned = false;
  }
  const Span& dynamic = memory.dynamic().usable;
  std::memset(pointer_to(dynamic.start), 0xFF, dynamic.bytes);  // NaN, as without the checker.
  tell_all([](auto& analysis) { analysis.block_begins(); });
}
void block_ends() {
  tell_all([](auto& analysis) { analysis.block_ends(); });
}

// From one thread's pause to the next one's run, all is the checker's and the runtime's own work.
void thread_pauses(bool returned) {
  running.thread->mode = std::exchange(mode, Mode::unwatched);
  running.thread->returned = returned;
  tell_all([](auto& analysis) { analysis.thread_pauses(); });
}
void thread_runs(unsigned thread, const char* stack, std::size_t stack_bytes) {
  running.number = thread;
  running.thread = &running.threads[thread];
  running.stack = {address_of(stack), stack_bytes};
  mode = running.thread->mode;
}
void warp_pauses() {
  tell_all([](auto& analysis) { analysis.warp_pauses(); });
}
void barrier_opens() {
  tell_all([](auto& analysis) { analysis.barrier_opens(); });
}
void lanes_synchronise(const Warp& warp, Lanes lanes) {
  tell_all([&](auto& analysis) { analysis.lanes_synchronise(warp, lanes); });
}
void lanes_never_arrive(const Warp& warp, unsigned waiting_lane, Lanes missing) {
  report_lanes_never_arrive(warp, waiting_lane, missing);
}

int compare_progress(unsigned a, unsigned b) {
  const std::vector<Frame>& own = running.threads[a].frames;
  const std::vector<Frame>& other = running.threads[b].frames;
  const auto [x, y] = std::mismatch(own.begin(), own.end(), other.begin(), other.end());
  if (x == own.end() || y == other.end()) return 0;
  return (x->site == y->site ? x->round < y->round : sites.offset(x->site) < sites.offset(y->site))
             ? -1
             : 1;
}

void thread_spins() {
  const Unwatched unwatched;
  the<Waiting>().thread_spins();
}
void lane_not_in_mask(Lanes mask) {
  const Unwatched unwatched;
  report_lane_not_in_mask(mask);
}
void shuffle_reads_absent_lane(unsigned lane) {
  const Unwatched unwatched;
  report_absent_lane(lane);
}

void atomic(const void* address, std::size_t bytes, AtomicKind kind) {
  const void* const instruction = __builtin_return_address(0);
  if (mode == Mode::kernel && address_of(address) % bytes != 0) {
    const Unwatched unwatched;
    report_misaligned(
        locate(running.site_of(instruction), address_of(address), bytes, {Action::atomic}), bytes);
  }
  if (mode == Mode::kernel && running.stack.holds(address_of(address))) {
    const Unwatched unwatched;
    report_crash(running.site_of(instruction),
                 "uses an atomic on a local variable, which a GPU cannot do");
  }
  watch(instruction, address, bytes, {Action::atomic, false, false, kind});
}

void fence(Scope scope) {
  if (mode != Mode::kernel) return;
  const Unwatched unwatched;
  tell_all([&](auto& analysis) { analysis.fence(scope); });
}

}  // namespace hip_cpu::observer
