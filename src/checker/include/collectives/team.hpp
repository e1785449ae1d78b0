// The threads that do one of hipCUB's operations together: a block, or some lanes of a warp.
//
// An operation ends with all of its threads reading the TempStorage, and begins with one of them
// writing it. So a second use with no barrier between is a race. But as in hipCUB, a power of two
// of lanes only shuffle: they need no storage, and order no memory.
#pragma once

#include <hip/hip_cooperative_groups.h>

#include <algorithm>
#include <optional>

HIP_CPU_KERNEL_CODE_BEGIN

namespace hip_cpu {

// One T for the block.
template <typename T>
T& private_shared() {
  __shared__ T storage;
  return storage;
}

// This thread's part of its warp, were that cut into parts of `width`. The last may be short.
inline cooperative_groups::coalesced_group part_of_warp(unsigned width) {
  const cooperative_groups::thread_group block;
  const unsigned first = own_lane() / width * width;
  const unsigned in_warp =
      std::min<unsigned>(HIP_CPU_LANES, block.size() - (block.thread_rank() - own_lane()));
  const unsigned count = std::min(width, in_warp - first);
  return cooperative_groups::coalesced_group(whole_warp >> (most_lanes - count) << first);
}

template <int lanes>
struct WarpTeam {
  static_assert(lanes >= 1 && lanes <= HIP_CPU_LANES, "a logical warp must fit in a warp");
  static constexpr bool is_block = false, only_shuffles = (lanes & (lanes - 1)) == 0;
  static constexpr unsigned size = lanes, width = lanes;
  static cooperative_groups::coalesced_group all() { return part_of_warp(width); }
};

template <int threads>
struct BlockTeam {
  static constexpr bool is_block = true, only_shuffles = false;
  static constexpr unsigned size = threads, width = HIP_CPU_LANES;
  static cooperative_groups::thread_group all() { return cooperative_groups::thread_group(); }
};

// The first `count` threads bring a value. The team may be smaller than its type says, if they all
// belong to it.
template <typename Team>
void require_threads(unsigned count) {
  if (Team::all().size() >= count && Team::all().size() <= Team::size) return;
  misused("the number of threads is not the one in the template's arguments",
          "launch as many threads as the block or warp operation names");
}

// One value for each of the team's warps. No constructor may run in shared memory, hence the bytes.
template <typename T, typename Team>
struct WarpTotals {
  static constexpr unsigned warps = (Team::size + Team::width - 1) / Team::width;
  T& operator[](unsigned warp) { return reinterpret_cast<T*>(bytes)[warp]; }
  alignas(T) unsigned char bytes[warps * sizeof(T)];
};

// What one thread brings or gets: a value, or an array of them.
template <typename T>
struct Items {
  Items(T& start, std::size_t length = 1) : first(&start), count(length) {}
  template <std::size_t length>
  Items(T (&array)[length]) : first(array), count(length) {}
  T* first;
  std::size_t count;
};

template <typename T, typename Combine>
T joined(const std::optional<T>& before, const T& value, Combine& combine) {
  return before ? T(combine(*before, value)) : value;
}

template <typename T, typename Combine>
T folded(Items<const T> items, Combine& combine) {
  T total = items.first[0];
  for (std::size_t i = 1; i < items.count; ++i) total = combine(total, items.first[i]);
  return total;
}

}  // namespace hip_cpu

HIP_CPU_KERNEL_CODE_END
