// Answers the calls that the rewriter put into the program, and those of <kernelcheck/tally.hpp>.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include <kernelcheck/markers.hpp>
#include <kernelcheck/tally.hpp>

#include "compiler_hooks.hpp"
#include "signals.hpp"

namespace checker {

inline thread_local const char* next_allocation_name = nullptr;
inline thread_local std::vector<Span> next_copys_variables;
inline thread_local Mode mode_around_declaration = Mode::host;
inline kernelcheck::Tally tally{};

inline void tally_launch() {
  ++tally.launches;
  tally.blocks += count_of(gridDim);
  tally.threads += count_of(gridDim) * running.thread_count;
  tally.dynamic_bytes = std::max(tally.dynamic_bytes, running.launch->shared_bytes);
  tally.static_bytes = std::max(tally.static_bytes, the<LaunchLimits>().static_bytes());
}

[[gnu::noinline]] inline const Region& add_variable(Span span, const char* name,
                                                    kernelcheck::Space space) {
  using Kind = Region::Kind;
  constexpr Kind kinds[] = {Kind::static_shared, Kind::device, Kind::constant, Kind::host_visible};
  constexpr const char* nouns[] = {"static shared", "__device__ variable", "__constant__ variable",
                                   "__managed__ variable"};
  const FromHost from_host;
  const auto index = static_cast<std::size_t>(space);
  const Region& region =
      memory.add_variable({kinds[index], span, nouns[index] + (" '" + std::string(name) + "'")});
  if (space == kernelcheck::Space::managed) {
    hip_cpu::adopt(pointer_to(span.start), span.bytes, hip_cpu::Memory::managed);
  }
  return region;
}

}  // namespace checker

namespace kernelcheck {

using namespace checker;

Kernel::Kernel(const char* name, std::size_t most_threads, std::size_t /*blocks*/,
               std::size_t /*cluster*/) {
  if (!in_launch || running.thread->ran_kernel) {
    const FromHost from_host;
    findings.report({sites.line(sites.caller(sites.here())),
                     "kernel called without a launch",
                     {std::string(name) + " is called as a plain function"},
                     "launch it from the host, with <<<grid, block>>>"});
    if (in_launch) stop_launch();
    std::exit(1);
  }
  running.kernel = name;
  running.thread->ran_kernel = true;
  LaunchLimits::kernel_entered(most_threads);
  mode = Mode::kernel;
}

Kernel::~Kernel() {
  mode = Mode::unwatched;
}

Loop::Loop(bool waits) {
  if (mode == Mode::kernel) enter(CALLER, waits);
}
Loop::~Loop() {
  if (mode == Mode::kernel) running.thread->frames.pop_back();
}
void Loop::next_round() {
  if (mode == Mode::kernel) ++running.thread->frames.back().round;
}

void declaration_begins() {
  mode_around_declaration = std::exchange(mode, Mode::unwatched);
}
void declaration_ends() {
  mode = mode_around_declaration;
}

bool declare(const volatile void* start, std::size_t bytes, const char* name, Space space) {
  const Region* region = memory.around(address_of(start));
  if (region == nullptr) region = &add_variable({address_of(start), bytes}, name, space);
  if (space == Space::shared && mode == Mode::kernel) {
    const Unwatched unwatched;
    tell_all([&](auto& analysis) { analysis.shared_array_declared(*region); });
  }
  return true;
}

bool name_view(std::size_t view, const char* name) {
  view_names[view] = name;
  return true;
}

void name_next_allocation(const char* name) {
  if (next_allocation_name == nullptr) next_allocation_name = name;
}

void size_next_copy(const volatile void* start, std::size_t bytes) {
  const Unwatched unwatched;
  next_copys_variables.push_back({address_of(start), bytes});
}

void index_at_end(std::size_t extent) {
  if (mode != Mode::kernel) return;
  const Unwatched unwatched;
  the<Indices>().beyond_array(running.site_of(CALLER), static_cast<long long>(extent),
                              "of " + counted(extent, "element"));
}

Local::Local(const volatile void* start, const volatile void* initial, std::size_t bytes,
             std::size_t unset_bytes, const char* name) {
  if (initial != nullptr) {
    std::memcpy(pointer_to(address_of(start)), pointer_to(address_of(initial)), bytes);
  }
  if (mode != Mode::kernel) return;
  const Unwatched unwatched;
  running.thread->locals.push_back({{address_of(start), bytes},
                                    name,
                                    initial != nullptr,
                                    unset_bytes,
                                    unset_bytes > 0 ? ~0ULL : 0});
}
Local::~Local() {
  if (mode == Mode::kernel) running.thread->locals.pop_back();
}

Tally take_tally() {
  const FromHost from_host;
  static CountsByLine lines;
  static std::vector<Count> counts;
  static std::size_t earlier_findings = 0;
  lines = the<Traffic>().take_recent();
  counts.clear();
  for (const auto& [where, c] : lines) {
    counts.push_back({where.line.file.c_str(), where.line.number, !where.global, where.is_store,
                      c.requests, c.cost, c.best, c.worst.cost.actual, c.worst.cost.best, c.bytes,
                      c.atomics});
  }
  tally.findings = findings.all().size() - earlier_findings;
  earlier_findings += tally.findings;
  tally.counts = counts.data();
  tally.count_total = counts.size();
  return std::exchange(tally, {});
}

void narrow_allocation(const void* start, std::size_t bytes) {
  const FromHost from_host;
  Region* const region = memory.around(address_of(start));
  if (region != nullptr && region->freed == Sites::root &&
      region->span.holds(address_of(start), bytes)) {
    region->usable = {address_of(start), bytes};
  } else {
    hip_cpu::observer::call_misused("it names no part of a live allocation", "");
  }
}

}  // namespace kernelcheck

void* operator new(std::size_t bytes, kernelcheck::Placement place) {
  checker::watch(CALLER, place.start, bytes, {checker::Action::store, true});
  return place.start;
}
void* operator new[](std::size_t bytes, kernelcheck::Placement place) {
  checker::watch(CALLER, place.start, bytes, {checker::Action::store, true});
  return place.start;
}
