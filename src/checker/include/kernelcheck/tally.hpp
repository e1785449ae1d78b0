// Lets a checked program ask about its own run.
#pragma once

#include <cstddef>

namespace kernelcheck {

// One source line's loads or stores in one memory space. A cost is in sectors or lines of global
// memory, or in passes of shared memory.
struct Count {
  const char* file;
  int line;
  bool shared, store;
  std::size_t requests;                // Each is one access by a whole warp.
  std::size_t cost, best;              // Of them all, and the least that they could have cost.
  std::size_t worst_cost, worst_best;  // The same for the costliest request.
  std::size_t bytes;                   // That all lanes moved.
  std::size_t atomics;      // The lanes' accesses that were atomic. They count as stores.
  std::size_t from_others;  // The lanes' shared loads of a value that another thread stored.
};

struct Tally {
  std::size_t findings, launches, blocks, threads;
  std::size_t dynamic_bytes, static_bytes;  // The most shared memory of any launch.
  const Count* counts;                      // Valid until the next tally.
  std::size_t count_total;
  std::size_t barriers;             // That opened, in all blocks.
  std::size_t copies, allocations;  // That the host asked for. A fill is no copy.

  [[nodiscard]] const Count* begin() const { return counts; }
  [[nodiscard]] const Count* end() const { return counts + count_total; }
};

// Everything since the previous call.
Tally take_tally();

// What findings should call it. Of several names, the first counts.
void name_next_allocation(const char* name);

// Makes this the only part of its device allocation that kernels may touch, until called again.
void narrow_allocation(const void* start, std::size_t bytes);

// The rest is for --replay. A program that tries several inputs makes each a scene. The page shows
// the scene that never ended, or else the first of those with the most merit.
void begin_scene(const char* title);
void end_scene(std::size_t merit);

// Gives an allocation a shape, such as "float[5][4]".
void describe_allocation(const void* start, const char* type);

// `element` is in device memory, and should by now hold the `bytes` at `expected`.
void mark_wrong(const void* element, const void* expected, std::size_t bytes);

}  // namespace kernelcheck
