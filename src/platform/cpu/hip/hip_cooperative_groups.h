// Cooperative groups: the block, and groups of lanes within a warp.
#pragma once

#include <hip/hip_runtime.h>

HIP_CPU_KERNEL_CODE_BEGIN

namespace cooperative_groups {

class thread_group {
 public:
  // With no lanes, it is the whole block.
  explicit thread_group(hip_cpu::Lanes lanes = 0) : lanes_(lanes) {}

  [[nodiscard]] unsigned size() const {
    return lanes_ == 0 ? blockDim.x * blockDim.y * blockDim.z : __builtin_popcountll(lanes_);
  }
  [[nodiscard]] unsigned num_threads() const { return size(); }
  [[nodiscard]] unsigned thread_rank() const {
    if (lanes_ == 0) return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return __builtin_popcountll(lanes_ & ((hip_cpu::Lanes{1} << __lane_id()) - 1));
  }
  void sync() const { lanes_ == 0 ? __syncthreads() : __syncwarp(lanes_); }
  [[nodiscard]] bool is_valid() const { return true; }

  // The lanes of this thread's tile, were the group cut into tiles of `count`.
  [[nodiscard]] hip_cpu::Lanes lanes_of_tile(unsigned count) const {
    if (count > warpSize) hip_cpu::cannot_model("tiles wider than a warp");
    const unsigned first = (lanes_ == 0 ? __lane_id() : thread_rank()) / count * count;
    return spread(hip_cpu::whole_warp >> (hip_cpu::most_lanes - count) << first);
  }

 protected:
  // A bit for each rank becomes a bit for each lane.
  [[nodiscard]] hip_cpu::Lanes spread(hip_cpu::Lanes ranks) const {
    if (lanes_ == 0) return ranks;
    hip_cpu::Lanes lanes = 0;
    for (hip_cpu::Lanes left = lanes_; left != 0 && ranks != 0; left &= left - 1, ranks >>= 1) {
      if ((ranks & 1) != 0) lanes |= left & -left;
    }
    return lanes;
  }

  hip_cpu::Lanes lanes_;
};

struct thread_block : thread_group {
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(hip_cpu::Lanes lanes, unsigned tile = 0, unsigned tiles = 1)
      : thread_group(lanes), tile_(tile), tiles_(tiles) {}

  [[nodiscard]] unsigned meta_group_rank() const { return tile_; }
  [[nodiscard]] unsigned meta_group_size() const { return tiles_; }

  template <typename T>
  [[nodiscard]] T shfl(T value, unsigned rank) const {
    const unsigned lane = __builtin_ctzll(spread(hip_cpu::Lanes{1} << rank % size()));
    return hip_cpu::shuffle(party(), value, lane);
  }
  template <typename T>
  [[nodiscard]] T shfl_up(T value, unsigned distance) const {
    return shfl(value, thread_rank() - (thread_rank() >= distance ? distance : 0));
  }
  template <typename T>
  [[nodiscard]] T shfl_down(T value, unsigned distance) const {
    return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
  }
  template <typename T>
  [[nodiscard]] T shfl_xor(T value, unsigned bits) const {
    return shfl(value, thread_rank() ^ bits);
  }

  [[nodiscard]] int any(int predicate) const { return __any_sync(lanes_, predicate); }
  [[nodiscard]] int all(int predicate) const { return __all_sync(lanes_, predicate); }
  [[nodiscard]] hip_cpu::Ballot ballot(int predicate) const {
    return ranks_of(hip_cpu::vote(party(), predicate != 0));
  }
  template <typename T>
  [[nodiscard]] hip_cpu::Ballot match_any(T value) const {
    return ranks_of(hip_cpu::match(party(), value));
  }
  template <typename T>
  [[nodiscard]] hip_cpu::Ballot match_all(T value, int& all_same) const {
    return ranks_of(hip_cpu::match_all(party(), value, &all_same));
  }

  [[nodiscard]] hip_cpu::Party party() const { return hip_cpu::named(lanes_); }

 private:
  [[nodiscard]] hip_cpu::Ballot ranks_of(hip_cpu::Lanes lanes) const {
    hip_cpu::Ballot ranks = 0;
    hip_cpu::Ballot rank = 1;
    for (hip_cpu::Lanes left = lanes_; left != 0; left &= left - 1, rank <<= 1) {
      if ((lanes & left & -left) != 0) ranks |= rank;
    }
    return ranks;
  }

  unsigned tile_, tiles_;
};

template <unsigned count, typename Parent = void>
struct thread_block_tile : coalesced_group {
  thread_block_tile(const coalesced_group& lanes) : coalesced_group(lanes) {}
  static constexpr unsigned size() { return count; }
  static constexpr unsigned num_threads() { return count; }
};

template <unsigned threads = hip_cpu::most_threads>
struct block_tile_memory {};

struct grid_group {
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long size() { return num_blocks() * thread_group().size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_group().size() + thread_group().thread_rank();
  }
  static dim3 block_index() { return blockIdx; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_blocks() { return gridDim; }
  static bool is_valid() { return true; }
  static void sync() {
    if constexpr (!hip_cpu::observed) hip_cpu::cannot_model("grid-wide barriers");
    if constexpr (hip_cpu::observed) hip_cpu::observer::grid_barrier_is_next();
    __syncthreads();
  }
};

inline grid_group this_grid() {
  return {};
}
inline thread_block this_thread_block() {
  return thread_block{thread_group()};
}
template <unsigned threads>
thread_block this_thread_block(block_tile_memory<threads>& /*scratch*/) {
  return this_thread_block();
}
HIP_CPU_ONE_COPY coalesced_group coalesced_threads(int line = __builtin_LINE()) {
  return coalesced_group(hip_cpu::active_lanes(line));
}

inline coalesced_group tiled_partition(const thread_group& parent, unsigned count) {
  return coalesced_group(parent.lanes_of_tile(count), parent.thread_rank() / count,
                         (parent.size() + count - 1) / count);
}
template <unsigned count, typename Parent>
thread_block_tile<count, Parent> tiled_partition(const Parent& parent) {
  return tiled_partition(parent, count);
}
inline thread_block_tile<1> this_thread() {
  return tiled_partition(this_thread_block(), 1);
}
template <typename Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group(hip_cpu::match(parent.party(), label));
}
inline coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return labeled_partition(parent, side);
}

template <typename Group>
void sync(const Group& group) {
  group.sync();
}
template <typename Group>
void synchronize(const Group& group) {
  group.sync();
}
template <typename Group>
auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <typename Group>
auto group_size(const Group& group) {
  return group.size();
}

#define HIP_CPU_OPERATOR(name, result)                 \
  template <typename T>                                \
  struct name {                                        \
    T operator()(T a, T b) const { return T(result); } \
  };
HIP_CPU_OPERATOR(plus, a + b)
HIP_CPU_OPERATOR(less, b < a ? b : a)
HIP_CPU_OPERATOR(greater, a < b ? b : a)
HIP_CPU_OPERATOR(bit_and, (a & b))
HIP_CPU_OPERATOR(bit_or, a | b)
HIP_CPU_OPERATOR(bit_xor, a ^ b)
#undef HIP_CPU_OPERATOR

template <typename T, typename Combine = plus<T>>
T inclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(before, value);
  }
  return value;
}
template <typename T, typename Combine = plus<T>>
T exclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T{} : before;
}
template <typename T, typename Combine>
T reduce(const coalesced_group& group, T value, Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups

HIP_CPU_KERNEL_CODE_END
