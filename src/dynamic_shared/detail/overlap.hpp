// Whether two batches of matrices share a byte. They may interleave without doing so.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "tuning.hpp"

namespace dynamic_shared::detail {

// An index that runs from 0 to `last`, and moves `step` bytes each time.
struct Axis {
  std::size_t last, step;
};

// The bytes at `start` plus any sum of the axes: matrix, row, and byte in the row.
struct Footprint {
  std::uintptr_t start;
  std::array<Axis, 3> axes;

  [[nodiscard]] std::uintptr_t last_byte() const {
    std::uintptr_t last = start;
    for (const Axis axis : axes) last += axis.last * axis.step;
    return last;
  }
};

inline bool spans_meet(const Footprint& a, const Footprint& b) {
  return a.start <= b.last_byte() && b.start <= a.last_byte();
}

// Whether the axes, longest step first, can add up to `target`; all together they go `reach` far.
// Out of `tries`, it says yes.
inline bool can_reach(const Axis* axis, std::size_t reach, std::size_t target, int& tries) {
  if (reach == 0) return target == 0;
  const std::size_t rest = reach - axis->last * axis->step;
  std::size_t index = std::min(axis->last, target / axis->step);
  for (; target - index * axis->step <= rest; --index) {
    if (--tries < 0 || can_reach(axis + 1, rest, target - index * axis->step, tries)) return true;
    if (index == 0) break;
  }
  return false;
}

// Counting a's indices from its start and b's from its end, a shared byte is where they add up to
// the distance between the two. Layouts that nest, as views of one array do, take a few tries.
inline bool overlap(const Footprint& a, const Footprint& b) {
  if (!spans_meet(a, b)) return false;
  std::array<Axis, 6> axes{a.axes[0], a.axes[1], a.axes[2], b.axes[0], b.axes[1], b.axes[2]};
  std::sort(axes.begin(), axes.end(), [](Axis x, Axis y) { return x.step > y.step; });
  for (std::size_t i = 1; i < axes.size(); ++i) {  // Two axes of one step act as one longer axis.
    if (axes[i].step == axes[i - 1].step) axes[i].last += std::exchange(axes[i - 1].last, 0);
  }
  int tries = overlap_tries;
  return can_reach(axes.data(), (a.last_byte() - a.start) + (b.last_byte() - b.start),
                   b.last_byte() - a.start, tries);
}

// Matrices are evenly spaced, so if any two overlap, the first overlaps a later one.
inline bool matrices_overlap(const Footprint& batch) {
  const auto [matrices, rows, bytes] = batch.axes;
  return matrices.last > 0 && overlap({batch.start, {Axis{0, 0}, rows, bytes}},
                                      {batch.start + matrices.step,
                                       {Axis{matrices.last - 1, matrices.step}, rows, bytes}});
}

}  // namespace dynamic_shared::detail
