// The cpu platform's observer of the host's calls: memory, copies and streams.
#include <algorithm>
#include <string>

#include <hip/core/heap.hpp>
#include <hip/core/queue.hpp>
#include <hip/core/special.hpp>
#include <hip/core/transfer.hpp>

#include "host_hooks.hpp"
#include "run.hpp"

namespace checker {
namespace {

// What the program has said of the call that this host thread is about to make.
thread_local const char* next_allocation_name = nullptr;
thread_local std::vector<Span> next_copys_variables;
thread_local bool ignores_next_answer = false;
thread_local Site site_of_copy = Sites::root;

void* begin_region(const Region& wanted, bool packed) {
  Region* const region = run().heap.allocate(run().context.regions, wanted, packed);
  if (region == nullptr) return nullptr;
  region->tag = run().context.objects.add({region, slot_bytes});
  // To follow the host's stores to it, every page must be filled first.
  const std::size_t most_followed = std::size_t{run().settings.quick ? 16U : 1024U} << 20;
  region->written |=
      region->kind == Region::Kind::host_visible && region->span.bytes > most_followed;
  tell_all([&](auto& analysis) { analysis.region_begins(*region); });
  return pointer_to(region->span.start);
}

void end_region(Region& region, Site site) {
  tell_all([&](auto& analysis) { analysis.region_ends(region); });
  region.usable.bytes = 0;
  region.freed = site;
  if (!run().context.regions.remove_registered(region)) run().heap.release(region);
}

void report_at_call(Kind kind, const std::string& reason, const char* remedy) {
  Context& context = run().context;
  context.in_doubt = the<Effects>().host_saw_stale;
  context.report({context.sites.line(context.host_site()), kind, {reason}, remedy});
  context.in_doubt = false;
}

bool answer_query(const StreamOrder::Known& work) {
  Context& context = run().context;
  return !std::exchange(ignores_next_answer, false) &&
         context.streams.host_finds_ready(work, context.host_site());
}

Site site_in_kernel(bool watched) {
  return watched ? run().running.thread->site() : run().running.launch_line.site;
}

}  // namespace

// What the work should have written is left unwritten, and that is no second fault.
void work_failed() {
  for (Region& region : run().context.regions.all) region.written = !region.shared();
}

void* allocate_in_kernel(std::size_t bytes) {
  const bool watched = mode == Mode::kernel;
  const InMode busy;
  const std::lock_guard lock(run().workers_turn);
  Region wanted{
      Region::Kind::device, {0, bytes}, "a kernel's allocation", false, site_in_kernel(watched)};
  wanted.written = !watched;
  // ROCm's heap grows. Work that was left out might have freed some of CUDA's.
  hip_cpu::Limits& limits = hip_cpu::limits();
  limits.heap_used = !run().context.model.amd;
  if (limits.heap_used && !run().coverage.results_may_be_wrong() &&
      bytes > limits.bytes[hipLimitMallocHeapSize] - limits.heap_taken) {
    return nullptr;
  }
  void* const start = begin_region(wanted, true);
  if (start != nullptr) limits.heap_taken += bytes;
  return start;
}

void release_in_kernel(void* start) {
  if (start == nullptr) return;
  const bool watched = mode == Mode::kernel;
  const InMode busy;
  std::unique_lock lock(run().workers_turn);
  const Site site = site_in_kernel(watched);
  Region* const region = run().context.regions.around(address_of(start));
  if (region != nullptr && region->span.start == address_of(start) && !region->variable &&
      region->freed == Sites::root && !hip_cpu::kind_of(start)) {
    if (watched) the<Races>().thread_pauses(false);  // It may still have to look at the memory.
    std::size_t& taken = hip_cpu::limits().heap_taken;
    taken -= std::min(taken, region->span.bytes);  // A reset has emptied the heap.
    return end_region(*region, site);
  }
  lock.unlock();
  if (!watched) hip_cpu::Block::running->abandon(hipErrorLaunchFailure);
  report_crash(site, "frees what is freed already, or what no kernel allocated");
}

}  // namespace checker

namespace kernelcheck {

using namespace checker;

void name_next_allocation(const char* name) {
  if (next_allocation_name == nullptr) next_allocation_name = name;
}

void narrow_allocation(const void* start, std::size_t bytes) {
  const FromHost from_host;
  Region* const region = run().context.regions.around(address_of(start));
  if (region != nullptr && region->freed == Sites::root &&
      region->span.holds(address_of(start), bytes)) {
    region->usable = {address_of(start), bytes};
  } else {
    hip_cpu::observer::call_misused("it names no part of a live allocation", "");
  }
}

extern "C" void __kernelcheck_name_allocation(const char* name) {
  name_next_allocation(name);
}

extern "C" void __kernelcheck_size_copy(const volatile void* start, std::size_t bytes) {
  const InMode busy;
  next_copys_variables.push_back({address_of(start), bytes});
}

extern "C" void kernelcheck_host_ignores_answer() {
  ignores_next_answer = true;
}

}  // namespace kernelcheck

namespace hip_cpu::observer {

using namespace checker;
using checker::run;

void call_misused(const std::string& reason, const char* remedy) {
  const FromHost from_host;
  report_at_call(Kind::misuse, reason, remedy);
  next_copys_variables.clear();
  next_allocation_name = nullptr;
  ignores_next_answer = false;
  work_failed();
}

void* allocate(std::size_t bytes, Memory kind) {
  const FromHost from_host;
  const char* const name = std::exchange(next_allocation_name, nullptr);
  ++run().tally.allocations;
  if (bytes == 0) return nullptr;
  const std::string noun = kind == Memory::device    ? "device allocation"
                           : kind == Memory::managed ? "managed allocation"
                                                     : "pinned allocation";
  return begin_region({kind == Memory::device ? Region::Kind::device : Region::Kind::host_visible,
                       {0, bytes},
                       name != nullptr ? noun + " '" + name + "'" : "a " + noun,
                       false,
                       run().context.host_site()},
                      false);
}

void adopted(const void* start, std::size_t bytes, Memory kind) {
  const FromHost from_host;
  if (kind != Memory::registered) {
    run().context.regions.around(address_of(start))->exposed = true;
    return;
  }
  ++run().tally.allocations;
  Region region{Region::Kind::host_visible,
                {address_of(start), bytes},
                "registered host memory",
                false,
                run().context.host_site()};
  region.written = true;
  Region& added = run().context.regions.add_crowded(region);
  added.tag = run().context.objects.add({&added, slot_bytes});
}

void released(const void* start) {
  const FromHost from_host;
  Region& region = *run().context.regions.around(address_of(start));
  if (!region.variable) end_region(region, run().context.host_site());
}

void changes_in_stream(const void* start) {
  const FromHost from_host;
  Region* const region = run().context.regions.around(address_of(start));
  if (region == nullptr || region->usable.bytes == 0) return;
  the<StreamRaces>().transfer(
      {{Action::store}, run().context.host_site(), region->span.start, region->span.bytes, region});
}

void ends_at_once(const void* start) {
  const FromHost from_host;
  Region* const region = run().context.regions.around(address_of(start));
  the<StreamRaces>().host_frees(
      {{Action::store}, run().context.host_site(), region->span.start, region->span.bytes, region});
}

std::size_t variable_bytes(const void* start) {
  const Region* const region = run().context.regions.around(address_of(start));
  const bool found =
      region != nullptr && region->variable && region->span.start == address_of(start);
  return found && !region->shared() ? region->span.bytes : 0;
}

std::size_t host_bytes(const void* start) {
  const FromHost from_host;
  for (const Span& variable : next_copys_variables) {
    if (variable.start == address_of(start)) return variable.bytes;
  }
  const auto found = run().host_allocations.find(start);
  return found != run().host_allocations.end() ? found->second : 0;
}

void work_enqueued(const Stream* stream) {
  const FromHost from_host;
  run().context.streams.enqueue(stream);
  next_copys_variables.clear();
  site_of_copy = Sites::root;
}

void copied(void* to, const void* from, std::size_t bytes) {
  const FromHost from_host;
  if (site_of_copy == Sites::root) {  // This is its first row.
    site_of_copy = run().context.host_site();
    run().tally.copies += from != nullptr ? 1 : 0;
  }
  const auto inside = [](const Access& side) {
    return side.region != nullptr && side.region->span.holds(side.address, side.bytes);
  };
  const Access source = locate(site_of_copy, address_of(from), bytes, {Action::load});
  Access destination = locate(site_of_copy, address_of(to), bytes, {Action::store});
  if (from != nullptr) follow_unset_bytes(destination, source);
  if (inside(source)) {
    tell_all([&](auto& analysis) { analysis.transfer(source); });
    destination.source = &source;
  }
  if (inside(destination)) tell_all([&](auto& analysis) { analysis.transfer(destination); });
}

void host_function_runs(bool runs) {
  mode = runs ? Mode::checker : Mode::host;  // It runs in its stream's order, not the host's.
  if (!runs) work_failed();                  // So its stores are unseen.
}
void event_recorded(const Event* event) {
  const FromHost from_host;
  run().context.streams.record(event);
}
void event_timed(const Event* event) {
  const FromHost from_host;
  const StreamOrder& streams = run().context.streams;
  if (streams.host_knows(streams.before(event))) return;
  report_at_call(
      Kind::misuse,
      "it times an event that may not have happened yet, so a GPU may answer 'not ready'",
      "call hipEventSynchronize on the later event first");
}
void stream_waits(const Event* event) {
  const FromHost from_host;
  run().context.streams.stream_waits(event);
}
void destroyed(const Stream* stream) {
  const FromHost from_host;
  run().context.streams.forget(stream);
}
void destroyed(const Event* event) {
  const FromHost from_host;
  run().context.streams.forget(event);
}
bool host_finds_ready(const Stream* /*stream*/) {
  const FromHost from_host;
  return answer_query(run().context.streams.stream());
}
bool host_finds_ready(const Event* event) {
  const FromHost from_host;
  return answer_query(run().context.streams.before(event));
}
void host_waits_for_stream() {
  const FromHost from_host;
  run().context.streams.host_waits(run().context.streams.stream());
}
void host_waits(const Event* event) {
  const FromHost from_host;
  run().context.streams.host_waits(run().context.streams.before(event));
}
void host_waits() {
  const FromHost from_host;
  run().context.streams.host_waits();
}

}  // namespace hip_cpu::observer
