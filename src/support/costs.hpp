// What kernels cost in memory requests. Only a run under the checker counts them; elsewhere, all
// counts are 0.
#pragma once

#include <cstddef>

#if __has_include(<kernelcheck/tally.hpp>)
#include <kernelcheck/tally.hpp>
#endif

// One source line's loads or stores.
struct LineCost {
  const char* file = "";
  int line = 0;
  bool store = false;
  std::size_t cost = 0, best = 0;
};

// Of one memory. The cost is in sectors for global memory, and in bank passes for shared memory.
struct Traffic {
  std::size_t cost = 0, best = 0, cost_of_stores = 0;
  std::size_t bytes_loaded = 0, bytes_stored = 0, atomics = 0;
  LineCost costliest, most_atomic;
};

struct Costs {
  std::size_t findings = 0, launches = 0, blocks = 0, threads = 0;
  std::size_t dynamic_bytes = 0, static_bytes = 0;
  Traffic global, shared;
};

#if __has_include(<kernelcheck/tally.hpp>)

constexpr bool costs_are_counted = true;

using kernelcheck::name_next_allocation;

// Everything since the previous call.
inline Costs take_costs() {
  const kernelcheck::Tally tally = kernelcheck::take_tally();
  Costs costs{tally.findings,      tally.launches,     tally.blocks, tally.threads,
              tally.dynamic_bytes, tally.static_bytes, {},           {}};
  for (const kernelcheck::Count& count : tally) {
    Traffic& traffic = count.shared ? costs.shared : costs.global;
    const LineCost line{count.file, count.line, count.store, count.cost, count.best};
    if (line.cost > traffic.costliest.cost) traffic.costliest = line;
    if (count.atomics > traffic.atomics) traffic.most_atomic = line;
    traffic.cost += count.cost;
    traffic.best += count.best;
    traffic.cost_of_stores += count.store ? count.cost : 0;
    traffic.atomics += count.atomics;
    (count.store ? traffic.bytes_stored : traffic.bytes_loaded) += count.bytes;
  }
  return costs;
}

#else

constexpr bool costs_are_counted = false;

inline void name_next_allocation(const char* /*name*/) {}

inline Costs take_costs() {
  return {};
}

#endif
