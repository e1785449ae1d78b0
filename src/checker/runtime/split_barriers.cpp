// Barriers at which a thread may arrive without waiting: mbarriers, and PTX's named barriers. To
// the analyses, an arrival releases a flag and a wait acquires it. Even and odd phases have a flag
// each, so that a thread that is slow to wake is not ordered after what a quick one has done since.
#include <algorithm>
#include <map>
#include <type_traits>
#include <vector>

#include "operands.hpp"

namespace checker::instructions {
namespace {

// Threads that fail at barriers again and again, while nothing else in their block can run.
class Stall {
 public:
  static void end() { stalls().erase(run().running.block); }

  static bool lasts() {
    constexpr unsigned patience = 256;
    const Running& running = run().running;
    Stall& own = stalls()[running.block];
    if (own.launch_ != running.launch_number) own = {};
    own.launch_ = running.launch_number;
    own.failures_.resize(running.thread_count);
    if (++own.failures_[running.number] < patience) return false;
    for (unsigned i = 0; i < running.thread_count; ++i) {
      if (running.threads[i].yielded && own.failures_[i] < patience / 2) return end(), false;
    }
    return true;
  }

 private:
  static std::map<std::uint64_t, Stall>& stalls() {
    static std::map<std::uint64_t, Stall> all;
    return all;
  }

  std::uint64_t launch_ = 0;
  std::vector<unsigned> failures_;  // Of each thread.
};

enum class Signal { arrives, fails, passes };

// It is no request to the banks, so Traffic hears nothing of it.
void signal(Pointer flags, unsigned parity, Signal what) {
  if (!is_watched()) return;
  const InMode busy;
  const bool arrives = what == Signal::arrives;
  const Form form{arrives ? Action::update : Action::load,
                  Manner::block_atomic,
                  false,
                  arrives ? hip_cpu::AtomicKind::update : hip_cpu::AtomicKind::load,
                  what == Signal::passes,
                  arrives};
  const Access access =
      resolve(run().running.thread->site(), {"", 0},
              flags.at + (what == Signal::fails ? 2 : parity), 1, form, flags.tag);
  tell_all([&](auto& analysis) {
    if constexpr (!std::is_same_v<decltype(analysis), Traffic&>) analysis.access(access);
    if (arrives) analysis.atomic_changed_memory();
  });
  the<Unset>().atomic(access);
  if (what != Signal::fails) Stall::end();
}

void wait_a_turn(Pointer flags, std::size_t arrivals, long bytes) {
  signal(flags, 0, Signal::fails);
  if (is_watched()) {
    const InMode busy;
    Context& context = run().context;
    if (Stall::lasts()) {
      const std::string lack = arrivals > 0 ? "it lacks " + counted(arrivals, "arrival")
                               : bytes > 0  ? "it lacks " + counted(std::size_t(bytes), "byte")
                                            : "it has had " + counted(std::size_t(-bytes), "byte") +
                                                 " more than it expects";
      context.stop({context.sites.line(run().running.thread->site()),
                    Kind::endless_wait,
                    {run().running.who() +
                         " waits here for a barrier, and no other thread of its block can go on",
                     lack},
                    arrivals > 0 ? "make the barrier's count the number of arrivals in each phase, "
                                   "and wait for the right phase"
                                 : "expect as many bytes as the phase's copies move"});
    }
  }
  hip_cpu::yield();
}

// Bulk copies land as late as they can: their phase ends only when some thread needs it to.
struct Mbarrier {
  static constexpr std::uint32_t most = (1U << 20) - 1;

  std::uint64_t parity : 1, has_copies : 1, is_garbage : 1, expected : 20, pending : 20;
  std::int64_t bytes : 21;
};
static_assert(sizeof(Mbarrier) == 8);

void end_phase_if_due(Pointer at, Mbarrier& barrier) {
  if (barrier.pending != 0 || barrier.bytes != 0 || barrier.expected == 0) return;
  barrier = {barrier.parity ^ 1U, 0, 0, barrier.expected, barrier.expected, 0};
  if (!is_watched()) return;
  const InMode busy;
  the<AsyncCopies>().phase_ends(address_of(at.at));
}

Mbarrier& mbarrier_at(Pointer at) {
  auto& barrier = *reinterpret_cast<Mbarrier*>(at.at);
  bool is_unset = false;
  if (is_watched()) {
    require_space(at, StateSpace::shared);
    const InMode busy;
    const Place aligned{"", 0, 0, 0, 8, 8};
    is_unset =
        the<Unset>()
            .load(resolve(run().running.thread->site(), aligned, at.at, 8, {Action::load}, at.tag))
            .unset != 0;
  }
  if (is_unset || barrier.is_garbage != 0) {
    misused("this mbarrier has not been initialised",
            "let one thread initialise it, and then call __syncthreads()");
  }
  return barrier;
}

Mbarrier& present_phase_of(Pointer at) {
  Mbarrier& barrier = mbarrier_at(at);
  end_phase_if_due(at, barrier);
  return barrier;
}

void overwrite(Pointer at, Mbarrier with) {
  if (is_watched()) {
    require_space(at, StateSpace::shared);
    const InMode busy;
    the<Unset>().fill(at.touch(sizeof with, sizeof with, Action::store));
  }
  std::memcpy(at.at, &with, sizeof with);
}

constexpr unsigned barrier_names = 16;

// The flags lie in a region of their own, as if it were a variable of every block.
Pointer flags_of_named(unsigned name) {
  alignas(8) static char flags[barrier_names * 4 + variable_gap];
  if (!is_watched()) return {flags, tags::none};
  const InMode busy;
  static const Tag tag =
      kernelcheck_add_variable(flags, barrier_names * 4, 8, "named barriers", "", Space::shared);
  run().context.objects.shared(tag).region->written = true;
  return {flags + 4 * name, kernelcheck_block_stamp + tag};
}

struct NamedBarrier {
  std::uint32_t arrived = 0, phase = 0;
};

NamedBarrier& named_barrier(unsigned name) {
  thread_local std::map<std::array<unsigned, 4>, NamedBarrier> all;
  thread_local std::uint64_t launch = 0;
  const InMode busy;
  if (launch != run().running.launch_number) all.clear();
  launch = run().running.launch_number;
  return all[{blockIdx.x, blockIdx.y, blockIdx.z, name}];
}

}  // namespace

void before_copies_to(Pointer barrier) {
  present_phase_of(barrier);
}
void after_copies_to(Pointer at, std::size_t bytes) {
  Mbarrier& barrier = mbarrier_at(at);
  signal(at, barrier.parity, Signal::arrives);
  barrier.bytes -= std::int64_t(bytes);
  barrier.has_copies = 1;
}

extern "C" {

void kernelcheck_mbarrier_init(void* barrier, std::uint32_t arrivals) {
  require_values(1, 2);
  if (arrivals == 0 || arrivals > Mbarrier::most)
    misused("an mbarrier counts from 1 to 2^20 - 1 arrivals", "");
  overwrite(Pointer::argument(0, barrier), {0, 0, 0, arrivals, arrivals, 0});
}
void kernelcheck_mbarrier_end(void* barrier) {
  overwrite(Pointer::argument(0, barrier), {0, 0, 1, 0, 0, 0});
}

void kernelcheck_mbarrier_expect(void* barrier, std::int32_t bytes) {
  require_values(1, 2);
  const Pointer at = Pointer::argument(0, barrier);
  present_phase_of(at).bytes += bytes;
  signal(at, 0, Signal::fails);
}

std::uint32_t kernelcheck_mbarrier_arrive(void* at_given, std::uint32_t arrivals, Arrival kind) {
  require_values(1, 2);
  const Pointer at = Pointer::argument(0, at_given);
  Mbarrier& barrier = present_phase_of(at);
  const std::uint32_t parity = barrier.parity;
  signal(at, parity, Signal::arrives);
  if (kind == Arrival::uncounted) return parity;
  if (arrivals > barrier.pending)
    misused("more arrivals come to an mbarrier than its phase expects",
            "make the barrier's count the number of arrivals in each phase");
  barrier.pending -= arrivals;
  if (barrier.has_copies == 0) end_phase_if_due(at, barrier);
  if (kind == Arrival::drops_out) {
    if (barrier.parity != parity) barrier.pending -= arrivals;
    barrier.expected -= arrivals;
  }
  return parity;
}

std::uint32_t kernelcheck_mbarrier_test(void* at_given, std::uint32_t parity) {
  require_values(1, 2);
  const Pointer at = Pointer::argument(0, at_given);
  Mbarrier& barrier = mbarrier_at(at);
  parity %= 2;
  if (barrier.parity == parity) end_phase_if_due(at, barrier);
  if (barrier.parity == parity) return wait_a_turn(at, barrier.pending, barrier.bytes), 0;
  signal(at, parity, Signal::passes);
  if (is_watched()) {
    const InMode busy;
    the<AsyncCopies>().phase_seen_to_end(address_of(at.at));
  }
  return 1;
}

void kernelcheck_mbarrier_follow_copies(void* barrier) {
  present_phase_of(Pointer::argument(0, barrier));
  if (!is_watched()) return;
  const InMode busy;
  the<AsyncCopies>().tie_copies(address_of(barrier));
}

// A warp counts as 32 threads, even if the block ends within it.
void kernelcheck_named_barrier(std::uint32_t name, std::uint32_t threads, std::uint32_t waits) {
  require_values(0, 2);
  if (name >= barrier_names || threads == 0 || threads % 32 != 0)
    misused("a named barrier has a number below 16, and counts threads in whole warps", "");
  const bool is_last = threadIdx.x + 1 == blockDim.x && threadIdx.y + 1 == blockDim.y &&
                       threadIdx.z + 1 == blockDim.z;
  NamedBarrier& barrier = named_barrier(name);
  const std::uint32_t phase = barrier.phase;
  const Pointer flags = flags_of_named(name);
  signal(flags, phase % 2, Signal::arrives);
  barrier.arrived += is_last ? 32 - hip_cpu::own_lane() : 1;
  if (barrier.arrived >= threads) barrier = {0, phase + 1};
  if (waits == 0) return;
  while (barrier.phase == phase)
    wait_a_turn(flags, threads - std::min(barrier.arrived, threads - 1), 0);
  signal(flags, phase % 2, Signal::passes);
}

}  // extern "C"

}  // namespace checker::instructions
