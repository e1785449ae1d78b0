// The cpu platform's observer of the host's calls: memory, copies and streams.
#pragma once

#include <string>

#include <hip/detail/observer.hpp>

#include "accesses.hpp"
#include "allocations.hpp"
#include "markers.hpp"
#include "signals.hpp"

namespace hip_cpu::observer {

using namespace checker;

const Model& model() {
  return settings.model;
}

void call_misused(const std::string& reason, const char* remedy) {
  const FromHost from_host;
  findings.report({sites.line(sites.here()), "API call misused", {reason}, remedy});
  next_copys_variables.clear();
  next_allocation_name = nullptr;
  tell_all([](auto& analysis) { analysis.work_failed(); });
}

void cannot_model(const char* feature) {
  const FromHost from_host;
  findings.report(
      {sites.line(sites.here()), std::string("the checker cannot model ") + feature, {}, ""});
  if (in_launch) stop_launch();
  std::exit(1);
}

void* allocate(std::size_t bytes, Memory kind) {
  const FromHost from_host;
  const char* const name = std::exchange(next_allocation_name, nullptr);
  if (bytes == 0) return nullptr;
  const std::string noun = kind == Memory::device    ? "device allocation"
                           : kind == Memory::managed ? "managed allocation"
                                                     : "pinned allocation";
  return begin_region({kind == Memory::device ? Region::Kind::device : Region::Kind::host_visible,
                       {0, bytes},
                       name != nullptr ? noun + " '" + name + "'" : "a " + noun,
                       sites.here()},
                      std::size_t{2} << 20);
}

void adopted(const void* start, std::size_t bytes, Memory kind) {
  const FromHost from_host;
  if (kind == Memory::registered) {
    memory.add_registered({Region::Kind::host_visible,
                           {address_of(start), bytes},
                           "registered host memory",
                           sites.here()});
  } else {
    memory.around(address_of(start))->exposed = true;
  }
}

void released(const void* start) {
  const FromHost from_host;
  Region& region = *memory.around(address_of(start));
  if (region.made != Sites::root) end_region(region, sites.here());
}

std::size_t variable_bytes(const void* start) {
  const Region* const region = memory.around(address_of(start));
  const bool found =
      region != nullptr && region->made == Sites::root && region->span.start == address_of(start);
  return found && !region->shared() ? region->span.bytes : 0;
}

std::size_t host_bytes(const void* start) {
  const FromHost from_host;
  for (const Span& variable : next_copys_variables) {
    if (variable.start == address_of(start)) return variable.bytes;
  }
  const auto found = host_allocations.find(start);
  return found != host_allocations.end() ? found->second : 0;
}

void work_enqueued(const Stream* stream) {
  const FromHost from_host;
  streams.enqueue(stream);
  next_copys_variables.clear();
}

void copied(void* to, const void* from, std::size_t bytes, bool host_waits) {
  const FromHost from_host;
  const auto inside = [](const Access& side) {
    return side.region != nullptr && side.region->span.holds(side.address, side.bytes);
  };
  const Access source = locate(Sites::root, address_of(from), bytes, {Action::load, true});
  Access destination = locate(Sites::root, address_of(to), bytes, {Action::store, true});
  if (inside(source)) {
    tell_all([&](auto& analysis) { analysis.transfer(source, host_waits); });
    destination.source = &source;
  }
  if (inside(destination)) {
    tell_all([&](auto& analysis) { analysis.transfer(destination, host_waits); });
  }
}

void host_function_runs(bool runs) {
  mode = runs ? Mode::unwatched : Mode::host;  // It runs in its stream's order, not the host's.
}
void event_recorded(const Event* event) {
  const FromHost from_host;
  streams.record(event);
}
void stream_waits(const Event* event) {
  const FromHost from_host;
  streams.stream_waits(event);
}
void host_waits(const Stream* stream) {
  const FromHost from_host;
  streams.host_waits(stream);
}
void host_waits(const Event* event) {
  const FromHost from_host;
  streams.host_waits(event);
}
void host_waits() {
  const FromHost from_host;
  streams.host_waits();
}

}  // namespace hip_cpu::observer
