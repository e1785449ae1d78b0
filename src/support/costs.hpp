// What kernels cost in memory requests. Only a run under the checker counts them; elsewhere, all
// counts are 0.
#pragma once

#include <cstddef>

#if __has_include(<kernelcheck/tally.hpp>)
#include <kernelcheck/tally.hpp>
#define COSTS_ARE_COUNTED 1
#else
#define COSTS_ARE_COUNTED 0
#endif

constexpr bool costs_are_counted = COSTS_ARE_COUNTED != 0;

// One source line's loads or stores.
struct LineCost {
  const char* file = "";
  int line = 0;
  bool store = false;
  std::size_t cost = 0, best = 0, bytes = 0;
};

// Of one memory. The cost is in sectors for global memory, and in bank passes for shared memory.
struct Traffic {
  std::size_t cost = 0, best = 0, cost_of_stores = 0;
  std::size_t bytes_loaded = 0, bytes_stored = 0, atomics = 0;
  std::size_t from_others = 0;  // Loads of a value that another thread stored.
  LineCost costliest, most_wasteful, most_loaded, most_stored, most_atomic;
};

struct Costs {
  std::size_t findings = 0, launches = 0, blocks = 0, threads = 0;
  std::size_t dynamic_bytes = 0, static_bytes = 0;
  std::size_t barriers = 0;                 // Of all blocks together.
  std::size_t copies = 0, allocations = 0;  // By the host.
  Traffic global, shared;
};

#if COSTS_ARE_COUNTED

using kernelcheck::name_next_allocation;

inline void add_to(Traffic& traffic, const kernelcheck::Count& count) {
  const LineCost line{count.file, count.line, count.store, count.cost, count.best, count.bytes};
  const LineCost& wasteful = traffic.most_wasteful;
  LineCost& most_bytes = count.store ? traffic.most_stored : traffic.most_loaded;
  if (line.cost > traffic.costliest.cost) traffic.costliest = line;
  if (line.cost + wasteful.best > wasteful.cost + line.best) traffic.most_wasteful = line;
  if (line.bytes > most_bytes.bytes) most_bytes = line;
  if (count.atomics > traffic.atomics) traffic.most_atomic = line;
  traffic.cost += count.cost;
  traffic.best += count.best;
  traffic.cost_of_stores += count.store ? count.cost : 0;
  traffic.atomics += count.atomics;
  traffic.from_others += count.from_others;
  (count.store ? traffic.bytes_stored : traffic.bytes_loaded) += count.bytes;
}

// Everything since the previous call. `see_file` gets the source file of each line that is counted.
inline Costs take_costs(void (*see_file)(const char*) = nullptr) {
  const kernelcheck::Tally tally = kernelcheck::take_tally();
  Costs costs;
  costs.findings = tally.findings;
  costs.launches = tally.launches;
  costs.blocks = tally.blocks;
  costs.threads = tally.threads;
  costs.dynamic_bytes = tally.dynamic_bytes;
  costs.static_bytes = tally.static_bytes;
  costs.barriers = tally.barriers;
  costs.copies = tally.copies;
  costs.allocations = tally.allocations;
  for (const kernelcheck::Count& count : tally) {
    add_to(count.shared ? costs.shared : costs.global, count);
    if (see_file != nullptr) see_file(count.file);
  }
  return costs;
}

#else

inline void name_next_allocation(const char* /*name*/) {}

inline Costs take_costs(void (* /*see_file*/)(const char*) = nullptr) {
  return {};
}

#endif
