// BlockReduce and WarpReduce. As in CUB, only the first thread gets the result.
#pragma once

#include <algorithm>

#include <collectives/operators.hpp>
#include <collectives/team.hpp>

HIP_CPU_KERNEL_CODE_BEGIN

namespace hip_cpu {

template <typename T, typename Team>
class Reduction {
 public:
  struct TempStorage : WarpTotals<T, Team> {};

  explicit Reduction(TempStorage& storage) : totals_(storage) {}

  template <typename Combine>
  T Reduce(Items<const T> items, Combine combine) {
    return reduce(folded(items, combine), combine, Team::size);
  }
  // The other threads' values are never read, and so may be unset.
  template <typename Combine>
  T Reduce(const T& value, Combine combine, int valid) {
    const unsigned count = std::clamp<int>(valid, 1, Team::size);
    return reduce(int(Team::all().thread_rank()) < valid ? value : T{}, combine, count);
  }
  T Sum(Items<const T> items) { return Reduce(items, collectives::Sum{}); }
  T Sum(const T& value, int valid) { return Reduce(value, collectives::Sum{}, valid); }

 protected:
  // Combines the values of the threads from this one's rank up to `end`, within its warp.
  template <typename Combine>
  T reduce_warp(T value, Combine& combine, unsigned end) {
    const auto warp = part_of_warp(Team::width);
    const unsigned rank = Team::all().thread_rank();
    for (unsigned distance = 1; distance < warp.size(); distance *= 2) {
      const T later = warp.shfl_down(value, distance);
      const bool counts = warp.thread_rank() + distance < warp.size() && rank + distance < end;
      if (counts) value = combine(value, later);
    }
    return value;
  }

  // Returns the total of the first `count` threads, given each warp's in its first lane.
  template <typename Combine>
  T total_of_warps(const T& of_warp, Combine& combine, unsigned count) {
    if constexpr (Team::only_shuffles) return of_warp;
    const unsigned rank = Team::all().thread_rank();
    if (rank % Team::width == 0 && rank < count) totals_[rank / Team::width] = of_warp;
    Team::all().sync();
    return folded<T>({totals_[0], (count + Team::width - 1) / Team::width}, combine);
  }

 private:
  template <typename Combine>
  T reduce(const T& value, Combine& combine, unsigned count) {
    require_threads<Team>(count);
    const T partial = reduce_warp(value, combine, count);
    const T total = total_of_warps(partial, combine, count);
    return Team::all().thread_rank() == 0 ? total : partial;
  }

  TempStorage& totals_;
};

namespace collectives {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS,
};

template <typename T, int x, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int y = 1,
          int z = 1, int architecture = 0>
struct BlockReduce : Reduction<T, BlockTeam<x * y * z>> {
  using BlockReduce::Reduction::Reduction;
  BlockReduce() : BlockReduce(private_shared<typename BlockReduce::TempStorage>()) {}
};

template <typename T, int lanes = HIP_CPU_LANES, int architecture = 0>
struct WarpReduce : Reduction<T, WarpTeam<lanes>> {
  using WarpReduce::Reduction::Reduction;

  T Max(Items<const T> items) { return this->Reduce(items, collectives::Max{}); }
  T Min(Items<const T> items) { return this->Reduce(items, collectives::Min{}); }
  T Max(const T& value, int valid) { return this->Reduce(value, collectives::Max{}, valid); }
  T Min(const T& value, int valid) { return this->Reduce(value, collectives::Min{}, valid); }

  // A flag marks each segment's first or last lane. The first gets the segment's result.
  template <typename Flag, typename Combine>
  T HeadSegmentedReduce(const T& value, Flag is_head, Combine combine) {
    return reduce_segment(value, combine, Lanes{WarpTeam<lanes>::all().ballot(bool(is_head))} >> 1);
  }
  template <typename Flag, typename Combine>
  T TailSegmentedReduce(const T& value, Flag is_tail, Combine combine) {
    return reduce_segment(value, combine, WarpTeam<lanes>::all().ballot(bool(is_tail)));
  }
  template <typename Flag>
  T HeadSegmentedSum(const T& value, Flag is_head) {
    return HeadSegmentedReduce(value, is_head, collectives::Sum{});
  }
  template <typename Flag>
  T TailSegmentedSum(const T& value, Flag is_tail) {
    return TailSegmentedReduce(value, is_tail, collectives::Sum{});
  }

 private:
  template <typename Combine>
  T reduce_segment(const T& value, Combine& combine, Lanes tails) {
    const unsigned rank = WarpTeam<lanes>::all().thread_rank();
    const unsigned end = tails >> rank == 0 ? lanes : rank + __builtin_ctzll(tails >> rank) + 1;
    const T result = this->reduce_warp(value, combine, end);
    this->total_of_warps(result, combine, 1);  // Only to use the storage.
    return result;
  }
};

}  // namespace collectives
}  // namespace hip_cpu

HIP_CPU_KERNEL_CODE_END
