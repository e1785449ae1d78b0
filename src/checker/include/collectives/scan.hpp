// BlockScan and WarpScan. Each scan may take a first value, give the total, or take a callback that
// turns the total into a first value.
#pragma once

#include <optional>

#include <collectives/operators.hpp>
#include <collectives/team.hpp>

HIP_CPU_KERNEL_CODE_BEGIN

namespace hip_cpu {

template <typename T, typename Team>
class Scanning {
  using In = Items<const T>;
  using Out = Items<T>;
  using Start = std::optional<T>;
  enum Kind { exclusive, inclusive };

 public:
  struct TempStorage : WarpTotals<T, Team> {};

  explicit Scanning(TempStorage& storage) : totals_(storage) {}

#define HIP_CPU_SCANS(Name, kind)                                               \
  template <typename Combine>                                                   \
  void Name(In in, Out out, Combine combine) {                                  \
    scan(kind, in, out, combine, [](const T&) { return Start(); });             \
  }                                                                             \
  template <typename Combine>                                                   \
  void Name(In in, Out out, Combine combine, T& total) {                        \
    total = scan(kind, in, out, combine, [](const T&) { return Start(); });     \
  }                                                                             \
  template <typename Combine>                                                   \
  void Name(In in, Out out, T start, Combine combine) {                         \
    scan(kind, in, out, combine, [&](const T&) { return start; });              \
  }                                                                             \
  template <typename Combine>                                                   \
  void Name(In in, Out out, T start, Combine combine, T& total) {               \
    total = scan(kind, in, out, combine, [&](const T&) { return start; });      \
  }                                                                             \
  template <typename Combine, typename Callback,                                \
            typename = std::enable_if_t<!std::is_convertible_v<Combine, T>>>    \
  void Name(In in, Out out, Combine combine, Callback& callback) {              \
    scan(kind, in, out, combine, [&](const T& t) { return ask(callback, t); }); \
  }
  HIP_CPU_SCANS(InclusiveScan, inclusive)
  HIP_CPU_SCANS(ExclusiveScan, exclusive)
#undef HIP_CPU_SCANS

  void InclusiveSum(In in, Out out) {
    InclusiveScan(in, out, collectives::Sum{});
  }
  void ExclusiveSum(In in, Out out) {
    ExclusiveScan(in, out, T{}, collectives::Sum{});
  }
  template <typename TotalOrCallback>
  void InclusiveSum(In in, Out out, TotalOrCallback& last) {
    InclusiveScan(in, out, collectives::Sum{}, last);
  }
  void ExclusiveSum(In in, Out out, T& total) {
    ExclusiveScan(in, out, T{}, collectives::Sum{}, total);
  }
  template <typename Callback>
  void ExclusiveSum(In in, Out out, Callback& callback) {
    ExclusiveScan(in, out, collectives::Sum{}, callback);
  }

 protected:
  T broadcast(const T& value, unsigned from) {
    if constexpr (Team::only_shuffles) return Team::all().shfl(value, from);
    if (Team::all().thread_rank() == from) totals_[0] = value;
    Team::all().sync();
    return totals_[0];
  }

 private:
  // The first warp calls it, and its first lane's answer counts.
  template <typename Callback>
  T ask(Callback& callback, const T& total) {
    const T start = Team::all().thread_rank() < Team::width ? T(callback(total)) : total;
    Team::all().sync();
    return broadcast(start, 0);
  }

  // Returns the total, which leaves out the first value.
  template <typename Combine, typename StartFor>
  T scan(Kind kind, In in, Out out, Combine& combine, StartFor start_for) {
    if constexpr (Team::is_block) require_threads<Team>(Team::size);
    const auto warp = part_of_warp(Team::width);
    const unsigned own_warp = Team::all().thread_rank() / Team::width;
    const T in_warp = cooperative_groups::inclusive_scan(warp, folded(in, combine), combine);
    const T before_in_warp = warp.shfl_up(in_warp, 1);
    if constexpr (!Team::only_shuffles) {
      if (warp.thread_rank() == warp.size() - 1) totals_[own_warp] = in_warp;
      Team::all().sync();
    }

    const T total = Team::only_shuffles ? warp.shfl(in_warp, warp.size() - 1)
                                        : folded<T>({totals_[0], TempStorage::warps}, combine);
    Start before_warp;
    if (own_warp > 0) before_warp = std::optional<T>(folded<T>({totals_[0], own_warp}, combine));
    Start before = start_for(total);
    if (before_warp) before = std::optional<T>(joined(before, *before_warp, combine));
    if (warp.thread_rank() > 0) before = std::optional<T>(joined(before, before_in_warp, combine));
    for (std::size_t i = 0; i < in.count; ++i) {
      const T after = joined(before, in.first[i], combine);
      if (kind == inclusive || before) out.first[i] = kind == inclusive ? after : *before;
      before = std::optional<T>(after);
    }
    return total;
  }

  TempStorage& totals_;
};

namespace collectives {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <typename T, int x, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int y = 1, int z = 1,
          int architecture = 0>
struct BlockScan : Scanning<T, BlockTeam<x * y * z>> {
  using BlockScan::Scanning::Scanning;
  BlockScan() : BlockScan(private_shared<typename BlockScan::TempStorage>()) {}
};

template <typename T, int lanes = HIP_CPU_LANES, int architecture = 0>
struct WarpScan : Scanning<T, WarpTeam<lanes>> {
  using WarpScan::Scanning::Scanning;

  T Broadcast(const T& value, unsigned lane) { return this->broadcast(value, lane); }

  template <typename Combine>
  void Scan(T value, T& inclusive, T& exclusive, Combine combine) {
    this->InclusiveScan(value, inclusive, combine);
    exclusive = WarpTeam<lanes>::all().shfl_up(inclusive, 1);
  }
  template <typename Combine>
  void Scan(T value, T& inclusive, T& exclusive, T start, Combine combine) {
    this->ExclusiveScan(value, exclusive, start, combine);
    inclusive = combine(exclusive, value);
  }
};

}  // namespace collectives
}  // namespace hip_cpu

HIP_CPU_KERNEL_CODE_END
