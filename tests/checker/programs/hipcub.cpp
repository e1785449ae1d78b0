// hipCUB's reductions and scans: their results, and storage that is used again too early.
#include <hipcub/hipcub.hpp>

#include "cases.hpp"

__device__ int sum_to(int last) {
  return last * (last + 1) / 2;
}

// Joins runs of consecutive numbers, and fails on any two that are out of order.
struct Run {
  int first, last;
};
struct Join {
  __device__ Run operator()(const Run& a, const Run& b) const {
    return {a.first, a.last + 1 == b.first ? b.last : -2};
  }
};

struct RunningTotal {
  __device__ int operator()(int of_block) { return (total += of_block) - of_block; }
  int total;
};

template <int threads>
__global__ void __launch_bounds__(threads) reduce_and_scan() {
  using Reduce = hipcub::BlockReduce<Run, threads>;
  using Scan = hipcub::BlockScan<Run, threads>;
  __shared__ typename Reduce::TempStorage for_reduce;
  __shared__ typename Scan::TempStorage for_scan;
  const int t = threadIdx.x;
  Run pair[2] = {{2 * t, 2 * t}, {2 * t + 1, 2 * t + 1}};
  const Run all = Reduce(for_reduce).Reduce(pair, Join{});
  assert(t != 0 || (all.first == 0 && all.last == 2 * threads - 1));
  Run total;
  Scan(for_scan).ExclusiveScan(pair, pair, Run{-1, -1}, Join{}, total);
  assert(pair[0].last == 2 * t - 1 && pair[1].first == -1 && pair[1].last == 2 * t);
  assert(total.first == 0 && total.last == 2 * threads - 1);
}

template <int... threads>
void in_blocks_of() {
  ((reduce_and_scan<threads><<<1, threads>>>()), ...);
}

HOST_CASE(every_size_keeps_the_order) {
  in_blocks_of<1, 7, 32, 33, 100, 1024>();
  require(hipGetLastError() == hipSuccess);
}

CASE(scan_twice, 1, 128, 0) {
  using Scan = hipcub::BlockScan<int, 128>;
  __shared__ Scan::TempStorage storage;
  int value = 1;
  Scan(storage).InclusiveSum(value, value);
  if (!bad) __syncthreads();
  // finds: race on shared memory
  Scan(storage).InclusiveSum(value, value);
  assert(bad || value == sum_to(t + 1));
}

CASE(reduce_twice_with_two_threads, 1, 2, 0) {
  using Reduce = hipcub::BlockReduce<int, 2>;
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(t + 3);
  if (!bad) __syncthreads();
  // finds: race on shared memory
  const int most = Reduce(storage).Reduce(t + 3, hipcub::Max{});
  assert(bad || t != 0 || (sum == 7 && most == 4));
}

CASE(private_storage, 1, 96, 0) {
  for (int round = 0; round < 2; ++round) {
    // finds: race on shared memory
    const int sum = hipcub::BlockReduce<int, 96>().Sum(t);
    assert(bad || t != 0 || sum == sum_to(95));
    if (!bad) __syncthreads();
  }
}

CASE(tiles_with_a_callback, 1, 64, 0) {
  using Scan = hipcub::BlockScan<int, 64, hipcub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  RunningTotal running{0};
  for (int at = t; at < 192; at += 64) {
    // finds: race on shared memory
    Scan(storage).ExclusiveSum(at + 1, data[at], running);
    assert(bad || data[at] == sum_to(at));
    if (!bad) __syncthreads();
  }
}

CASE(storage_in_a_union, 1, dim3(8, 8), 0) {
  using Reduce = hipcub::BlockReduce<float, 8, hipcub::BLOCK_REDUCE_RAKING, 8>;
  __shared__ union {
    Reduce::TempStorage storage;
    float tile[64];
  } shared;
  const float sum = Reduce(shared.storage).Sum(0.5F);
  if (!bad) __syncthreads();
  // finds: race on shared memory
  shared.tile[threadIdx.y * 8 + t] = sum;
  assert(bad || t + threadIdx.y != 0 || sum == 32);
}

CASE(fewer_threads_than_named, 1, 100, 0) {
  using Reduce = hipcub::BlockReduce<int, 1024>;
  __shared__ Reduce::TempStorage storage;
  // finds: API call misused
  // says: the number of threads is not the one in the template's arguments
  const int sum = bad ? Reduce(storage).Sum(t) : Reduce(storage).Sum(t, 70);
  assert(bad || t != 0 || sum == sum_to(69));
}

CASE(warps_share_storage, 1, 64, 0) {
  using Reduce = hipcub::WarpReduce<int, 12>;
  __shared__ Reduce::TempStorage storage[2];
  if (t % 32 >= 12) return;
  // finds: race on shared memory
  const int sum = Reduce(storage[bad ? 0 : t / 32]).Sum(t % 32, 10);
  assert(bad || t % 32 != 0 || sum == sum_to(9));
}

CASE(whole_warps_only_shuffle, 1, 32, 0) {
  using Scan = hipcub::WarpScan<int>;
  __shared__ Scan::TempStorage storage;
  __shared__ int tile[32];
  tile[t] = t;
  int before = 0;
  int total = 0;
  Scan(storage).ExclusiveSum(t + 1, before, total);
  assert(before == sum_to(t) && total == sum_to(32));
  assert(Scan(storage).Broadcast(before, 4) == sum_to(4));
  if (!bad) __syncwarp();
  // finds: race on shared memory
  data[t] = tile[31 - t];
}

CASE(segments, 1, 32, 0) {
  using Reduce = hipcub::WarpReduce<int>;
  __shared__ Reduce::TempStorage storage[2];
  const int by_heads = Reduce(storage[0]).HeadSegmentedSum(1, t % 5 == 0);
  const int by_tails = Reduce(storage[1]).TailSegmentedSum(1, t % 5 == 4);
  assert(t % 5 != 0 || (by_heads == (t < 30 ? 5 : 2) && by_tails == by_heads));
}

CASES_MAIN
