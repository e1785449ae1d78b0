// The hooks that keep a thread's list of calls and loops.
#pragma once

#include <algorithm>
#include <vector>

#include "kernel_hooks.hpp"

namespace checker {

inline constexpr std::size_t stack_kept_for_reports = std::size_t{64} * 1024;

// Where the frame of a loop at that depth in the running function stands, or would stand.
inline std::size_t index_of_loop(const std::vector<Frame>& frames, unsigned depth) {
  std::size_t first = frames.size();
  while (frames[first - 1].is_loop()) --first;
  return std::min(first + depth, frames.size());
}

// AMD's lanes run in lockstep: one that has taken a lock stays at the loop's end while another lane
// of its wavefront is still in that loop.
[[gnu::noinline]] inline void wait_for_wavefront(std::size_t index, Site loop) {
  Running& running = run().running;
  const unsigned lanes = run().context.model.lanes;
  const auto first = running.threads.begin() + running.number / lanes * lanes;
  const auto end = std::min(first + lanes, running.threads.begin() + running.thread_count);
  const std::vector<Frame>& own = running.thread->frames;
  const auto still_polls = [&](const Thread& other) {
    return other.signalled && other.yielded && other.frames.size() > index &&
           other.frames[index].site == loop &&
           std::equal(own.begin(), own.end(), other.frames.begin());
  };
  ++running.lanes_held;
  if (running.thread->signalled) run().context.yield();  // The others may not have come yet.
  while (std::any_of(first, end, still_polls)) run().context.yield();
  --running.lanes_held;
}

[[gnu::noinline]] inline void begin_round(const Place* loop, std::uint32_t depth,
                                          std::uint64_t registers) {
  const Busy busy;
  Running& running = run().running;
  std::vector<Frame>& frames = running.thread->frames;
  if (frames.back().loop != loop) {
    frames.erase(frames.begin() + index_of_loop(frames, depth), frames.end());
    const Site site = run().context.sites.enter(frames.back().site, loop, true);
    frames.emplace_back() = {site, 0, loop, 0, running.moment};
  }
  ++frames.back().round;
  frames.back().registers = registers;
  running.site = frames.back().site;
  tick();
}

extern "C" {

void kernelcheck_call(const Place* place) {
  const Busy busy;
  Thread& thread = *run().running.thread;
  const Site site = site_of(place);
  if (address_of(__builtin_frame_address(0)) < run().running.stack.start + stack_kept_for_reports) {
    report_crash(site, stack_overflow);
  }
  Frame& frame = thread.frames.emplace_back();
  frame.site = site;
  frame.locals = std::uint32_t(thread.locals.all().size());
}

void kernelcheck_return() {
  Thread& thread = *run().running.thread;
  while (thread.frames.back().is_loop()) thread.frames.pop_back();
  thread.locals.keep_first(thread.frames.back().locals);
  thread.frames.pop_back();
}

void kernelcheck_round(const Place* loop, std::uint32_t depth, std::uint64_t registers) {
  Running& running = run().running;
  Frame& frame = running.thread->frames.back();
  if (RARELY(frame.loop != loop || running.moment + 1 >= run().alarm)) {
    return begin_round(loop, depth, registers);
  }
  ++frame.round;
  frame.registers = registers;
  ++running.moment;
  running.site = frame.site;
}

void kernelcheck_loop_ends(std::uint32_t depth) {
  Thread& thread = *run().running.thread;
  const std::size_t index = index_of_loop(thread.frames, depth);
  if (index == thread.frames.size()) return;
  const Busy busy;
  const Site loop = thread.frames[index].site;
  thread.frames.erase(thread.frames.begin() + index, thread.frames.end());
  if (thread.signalled) tell_all([](auto& analysis) { analysis.loop_ends(); });
  if (run().context.model.amd && run().running.any_signalled) wait_for_wavefront(index, loop);
}

}  // extern "C"

}  // namespace checker
