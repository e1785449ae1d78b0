// Answers the calls that the rewriter put into device code.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <kernelcheck/markers.hpp>

#include "accesses.hpp"

namespace checker {

// Where the frame of a loop at that depth in the running function stands, or would stand.
inline std::size_t index_of_loop(const std::vector<Frame>& frames, unsigned depth) {
  std::size_t first = frames.size();
  while (frames[first - 1].loop != 0) --first;
  return std::min(first + depth, frames.size());
}

// AMD's lanes run in lockstep: one that has taken a lock stays at the loop's end while another lane
// of its wavefront is still in that loop.
[[gnu::noinline]] inline void wait_for_wavefront(std::size_t index, unsigned loop) {
  Running& running = run().running;
  const unsigned lanes = run().context.model.lanes;
  const auto first = running.threads.begin() + running.number / lanes * lanes;
  const auto end = std::min(first + lanes, running.threads.begin() + running.thread_count);
  const std::vector<Frame>& own = running.thread->frames;
  const auto still_polls = [&](const Thread& other) {
    return other.signalled && other.yielded && other.frames.size() > index &&
           other.frames[index].loop == loop &&
           std::equal(own.begin(), own.end(), other.frames.begin());
  };
  ++running.lanes_held;
  if (running.thread->signalled) run().context.yield();  // The others may not have come yet.
  while (std::any_of(first, end, still_polls)) run().context.yield();
  --running.lanes_held;
}

}  // namespace checker

namespace kernelcheck {

using namespace checker;

void round_begins(unsigned depth, unsigned loop) {
  if (mode != Mode::kernel) return;
  const InMode busy;
  Thread& thread = *run().running.thread;
  std::vector<Frame>& frames = thread.frames;
  if (frames.back().loop != loop) {
    const std::size_t index = index_of_loop(frames, depth);
    const bool goes_on = index < frames.size() && frames[index].loop == loop;
    frames.erase(frames.begin() + index + (goes_on ? 1 : 0), frames.end());
    if (!goes_on) frames.push_back({site_of(CALLER), loop, 0, run().running.moment});
  }
  ++frames.back().round;
  tick();
  if (!thread.signalled) return;
  const Address top = address_of(__builtin_dwarf_cfa());
  tell_all([&](auto& analysis) { analysis.round_begins({top, run().running.stack.end() - top}); });
}

void loop_left(unsigned depth, unsigned loop) {
  if (mode != Mode::kernel) return;
  const InMode busy;
  Thread& thread = *run().running.thread;
  const std::size_t index = index_of_loop(thread.frames, depth);
  if (index < thread.frames.size()) loop = thread.frames[index].loop;
  thread.frames.erase(thread.frames.begin() + index, thread.frames.end());
  if (thread.signalled) tell_all([](auto& analysis) { analysis.loop_ends(); });
  if (run().context.model.amd && run().running.any_signalled) wait_for_wavefront(index, loop);
}

// The next variable and its other pad lie just below this one.
void fill_after(const volatile void* pad, const char* name) {
  if (mode != Mode::kernel) return;
  const InMode busy;
  const Span room{address_of(pad) - pad_bytes, pad_bytes};
  tell_all([&](auto& analysis) { analysis.local_comes(room, name); });
}

void struct_arrives(const volatile void* start, std::size_t bytes) {
  if (mode != Mode::kernel || !run().context.garbage.travels) return;
  const InMode busy;
  const Span span{address_of(start), bytes};
  if (run().running.stack.holds(span.start, bytes)) run().context.garbage.gaps.arrives(span);
}

void declare_local(const volatile void* start, std::size_t bytes, const char* name, Start state,
                   const volatile void* pad, const volatile void* other_pad) {
  if (state == Start::set) struct_arrives(start, bytes);
  if (mode != Mode::kernel ||
      (pad == nullptr && (state == Start::set || state == Start::constructed)))
    return;
  const InMode busy;
  const std::size_t guard = pad != nullptr ? pad_bytes : 0;
  const Local local{{address_of(start), bytes},
                    name,
                    state == Start::unset || state == Start::passed_by,
                    state == Start::passed_by,
                    state == Start::constructed,
                    {address_of(pad), guard},
                    {address_of(other_pad), guard}};
  if (!run().running.stack.holds(local.span.start, bytes)) return;  // It overflows the stack.
  tell_all([&](auto& analysis) { analysis.local_declared(local); });
}

[[gnu::cold]] void index_at_end(std::size_t extent) {
  if (mode != Mode::kernel) return;
  const InMode busy;
  tick();
  the<Indices>().beyond_array(site_of(CALLER), static_cast<long long>(extent),
                              "of " + counted(extent, "element"));
}

// The host's side of a device function may hold this call, but nothing runs it.
void inline_assembly() {
  hip_cpu::cannot_model("inline assembly");
}

}  // namespace kernelcheck
