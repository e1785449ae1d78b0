// All that runs for each step of a watched thread. It is one translation unit, so that the analyses
// are inlined into the hooks. This file is the cpu platform's observer of those steps.
#include <algorithm>
#include <cstring>
#include <string>

#include <hip/core/threads.hpp>

#include "blocks.hpp"
#include "frames.hpp"
#include "workers.hpp"

namespace checker {
namespace {

hipError_t after_turn(hipError_t status) {
  mode = Mode::checker;
  if (status == hipSuccess) tell_all([](auto& analysis) { analysis.block_ends(); });
  return status;
}

void swap_with(Shelf& shelf) {
  shelf.rewind();
  tell_all([&](auto& analysis) { analysis.block_swaps(shelf); });
  run().running.block_swaps(shelf);
  shelf.swap(kernelcheck_block_stamp, run().paused_in);
}

}  // namespace

hipError_t begin_block(std::uint64_t number, unsigned slot) {
  Running& running = run().running;
  running.block = number;
  running.slot = slot;
  running.lanes_held = 0;
  running.wait = Wait::none;
  running.any_signalled = running.at_grid_barrier = false;
  running.threads.resize(std::max<std::size_t>(running.threads.size(), running.thread_count));
  for (unsigned i = 0; i < running.thread_count; ++i) {
    Thread& thread = running.threads[i];
    thread.frames.resize(1);
    thread.last_access = Sites::root;
    thread.locals.keep_first(0);
    thread.returned = thread.yielded = thread.signalled = thread.in_doubt = false;
    run().paused_in[i] = Mode::checker;
  }
  kernelcheck_block_stamp = Objects::stamp_of(++run().blocks_watched);
  const Span& dynamic = run().dynamic_shared->usable;
  std::memset(pointer_to(dynamic.start), 0xFF, dynamic.bytes);  // NaN, as without the checker.
  tell_all([](auto& analysis) { analysis.block_begins(); });
  return after_turn(run().block.run(number));
}

hipError_t resume_block() {
  run().running.wait = Wait::none;
  return after_turn(run().block.resume());
}

void park_block(ParkedBlock& parked) {
  swap_with(parked.shelf);
  parked.threads = run().block.image();
  for (Region* const region : run().running.regions) {
    if (!region->shared()) continue;
    parked.shared.push_back({{pointer_to(region->usable.start), region->usable.bytes},
                             std::exchange(region->notes, {})});
  }
  run().running.thread = nullptr;
}

void unpark_block(ParkedBlock parked) {
  Running& running = run().running;
  auto own = parked.shared.begin();
  for (Region* const region : running.regions) {
    if (!region->shared()) continue;
    region->notes = {};
    if (own == parked.shared.end()) continue;
    own->bytes.copy(pointer_to(region->usable.start), own->bytes.size());
    region->notes = std::move(own++->notes);
  }
  run().block.restore(std::move(parked.threads));
  swap_with(parked.shelf);
  running.thread = &running.threads[running.number];
}

[[gnu::cold]] void report_crash(Site site, const std::string& what) {
  Context& context = run().context;
  context.stop({context.sites.line(site), Kind::crash, {run().running.who() + " " + what}, ""});
}

namespace {

// A warp call's first argument is a Party, which is a local variable of its own.
Marks marks_of_mask() {
  Local* const party = run().running.thread->locals.find(Tag(kernelcheck_arguments[0].tag));
  if (party == nullptr) return {};
  const Address mask = party->span.start + offsetof(hip_cpu::Party, mask);
  return the<Unset>().load({{Action::load},
                            run().running.site,
                            mask,
                            sizeof(hip_cpu::Lanes),
                            nullptr,
                            0,
                            nullptr,
                            party});
}

}  // namespace
}  // namespace checker

namespace hip_cpu {

[[gnu::flatten]] void __synchronise_block() {
  if (checker::mode == checker::Mode::kernel) checker::kernelcheck_arguments[0] = {};
  running_block().barrier(false);
}

}  // namespace hip_cpu

namespace hip_cpu::observer {

using namespace checker;
using checker::run;

const Model& model() {
  return run().context.model;
}

// From one thread's pause to the next one's run, all is the checker's and the runtime's own work.
void thread_pauses(bool at_barrier, bool returned, bool yields) {
  Running& running = run().running;
  run().paused_in[running.number] = std::exchange(mode, Mode::checker);
  ++run().pauses;
  if (at_barrier) require_value(kernelcheck_arguments[0], Effect::call);
  running.thread->returned = returned;
  running.thread->yielded = yields;
  tick();
  running.thread->paused = running.moment;
  tell_all([&](auto& analysis) { analysis.thread_pauses(at_barrier); });
}
void thread_runs(unsigned thread, const char* stack, std::size_t stack_bytes) {
  Running& running = run().running;
  running.number = thread;
  running.thread = &running.threads[thread];
  running.stack = {address_of(stack), stack_bytes};
  running.site = running.thread->site();
  kernelcheck_result[0] = {};
  mode = run().paused_in[thread];
}
void warp_pauses() {
  tell_all([](auto& analysis) { analysis.warp_pauses(); });
}
bool block_pauses(bool watched, bool some_yielded) {
  if (!watched) return count_unwatched_round(some_yielded), false;
  Running& running = run().running;
  if (!some_yielded && std::exchange(running.at_grid_barrier, false)) {
    running.wait = Wait::grid;
  } else {
    the<Waiting>().round_ends();
  }
  return running.wait != Wait::none;
}
void grid_barrier_is_next() {
  if (mode != Mode::kernel || !run().running.launch->cooperative) {
    kernel_misuses("it waits for the whole grid, in a launch that is not cooperative",
                   "launch it with hipLaunchCooperativeKernel");
  }
  run().running.at_grid_barrier = true;
}
void clock_read() {
  if (mode == Mode::kernel) ++run().running.changes;
}
void barrier_opens() {
  ++run().tally.barriers;
  tell_all([](auto& analysis) { analysis.barrier_opens(); });
}

int compare_progress(unsigned a, unsigned b) {
  const Sites& sites = run().context.sites;
  const std::vector<Frame>& own = run().running.threads[a].frames;
  const std::vector<Frame>& other = run().running.threads[b].frames;
  const auto [x, y] = std::mismatch(own.begin(), own.end(), other.begin(), other.end());
  if (x == own.end() || y == other.end()) return 0;
  const bool earlier = x->site == y->site ? x->round < y->round
                                          : sites.place(x->site).order < sites.place(y->site).order;
  return earlier ? -1 : 1;
}

void lane_comes(const Meeting& meeting) {
  const InMode busy;
  require_value(marks_of_mask(), Effect::call);
  if (meeting.call == WarpCall::shuffle) {
    run().running.thread->offers = kernelcheck_arguments[1];
    require_value(kernelcheck_arguments[2], Effect::address);
  } else if (meeting.call != WarpCall::synchronise) {
    require_value(kernelcheck_arguments[1], Effect::call);
  }
  tell_all([&](auto& analysis) { analysis.lane_comes(meeting.party.mask, meeting.party.narrow); });
}
void lanes_meet(const Warp& warp, Lanes lanes) {
  for (Lanes left = lanes; left != 0; left &= left - 1) {
    Thread& thread = run().running.threads[warp.first_thread + first_of(left)];
    thread.offered = thread.offers;
  }
  tell_all([&](auto& analysis) { analysis.lanes_meet(warp, lanes); });
}
void lanes_never_arrive(const Warp& warp, unsigned waiting_lane, Lanes missing) {
  tell_all([&](auto& analysis) { analysis.lanes_never_arrive(warp, waiting_lane, missing); });
}
void shuffle_reads(unsigned lane, bool present) {
  if (mode != Mode::kernel) return;
  const InMode busy;
  const Running& running = run().running;
  if (present) kernelcheck_result[0] = running.threads[running.number - own_lane() + lane].offered;
  tell_all([&](auto& analysis) { analysis.shuffle_reads(lane, present); });
}
void lanes_counted() {
  if (mode == Mode::kernel && model().lanes > 32) kernelcheck_result[0].tag = tags::lanes;
}

void atomic(const void* address, std::size_t bytes, const Atomic& how) {
  if (mode != Mode::kernel) return;
  const InMode busy;
  const Site site = run().running.thread->site();
  if (run().running.stack.holds(address_of(address)) && how.scope != Scope::thread) {
    report_crash(site, "uses an atomic on a local variable, which a GPU cannot do");
  }
  watch_atomic(site, address, bytes, how, Tag(kernelcheck_arguments[0].tag));
}
void atomic_changed_memory() {
  if (mode == Mode::kernel) tell_all([](auto& analysis) { analysis.atomic_changed_memory(); });
}
void fence(Scope scope, bool acquires, bool releases) {
  if (mode != Mode::kernel) return __atomic_thread_fence(__ATOMIC_SEQ_CST);
  const InMode busy;
  tell_all([&](auto& analysis) { analysis.fence(scope, acquires, releases); });
}

[[gnu::cold]] void kernel_misuses(const char* reason, const char* remedy) {
  if (mode != Mode::kernel) running_block().abandon(hipErrorLaunchFailure);
  mode = Mode::checker;
  checker::Context& context = run().context;
  context.stop({context.sites.line(run().running.thread->site()),
                Kind::misuse,
                {run().running.who() + ": " + reason},
                remedy});
}

[[gnu::cold]] void cannot_model(const char* feature) {
  if (mode == Mode::unwatched) running_block().abandon(hipErrorLaunchFailure);
  const FromHost from_host;
  checker::Context& context = run().context;
  const Finding finding{
      context.sites.line(context.host_site()), Kind::cannot_model, {}, "", 0, feature};
  if (Block::running == nullptr) {
    context.report(finding);
    std::exit(1);
  }
  run().turn.unlock();  // This thread never comes back to do it.
  context.stop(finding);
}

}  // namespace hip_cpu::observer
