// Races, barriers, atomics and warps.
#include <hip/hip_cooperative_groups.h>

#include <utility>

#include "cases.hpp"

namespace cg = cooperative_groups;

CASE(read_too_early, 1, 64, 0) {
  __shared__ int slots[64];
  slots[t] = t;
  if (!bad) __syncthreads();
  // finds: race on shared memory
  // says: remedy: put __syncthreads() between the write and the read
  data[t] = slots[t / 2];
}

CASE(write_too_early, 1, 64, 0) {
  __shared__ int slots[64];
  slots[t] = t;
  __syncthreads();
  data[t] = slots[63];
  if (!bad) __syncthreads();
  // finds: race on shared memory
  // says: remedy: put __syncthreads() between the read and the write
  slots[t] = 1;
}

CASE(next_round_writes, 1, 64, 0) {
  __shared__ int tile[64];
  for (int round = 0; round < 2; ++round) {
    // finds: race on shared memory
    // says: remedy: put __syncthreads() after the read, before the next round's write
    tile[t] = round;
    __syncthreads();
    data[t] += tile[0];
    if (!bad) __syncthreads();
  }
}

CASE(next_round_reads, 1, 64, 0) {
  __shared__ int line[64];
  line[t] = t;
  __syncthreads();
  for (int round = 0; round < 2; ++round) {
    // finds: race on shared memory
    // says: remedy: put __syncthreads() after the write, before the next round's read
    const int neighbour = line[t / 2];
    __syncthreads();
    line[t] = neighbour + 1;
    if (!bad) __syncthreads();
  }
}

CASE(scan_in_place, 1, 64, 0) {
  __shared__ int sums[64];
  sums[t] = 1;
  __syncthreads();
  for (int step = 1; step < 64; step *= 2) {
    if (bad) {
      // finds: race on shared memory
      // says: remedy: read into a local variable, call __syncthreads(), then write
      if (t >= step) sums[t] += sums[t - step];
    } else {
      const int before = t >= step ? sums[t - step] : 0;
      __syncthreads();
      sums[t] += before;
    }
    __syncthreads();
  }
}

CASE(two_writers, 1, 32, 0) {
  __shared__ int slots[32];
  // finds: race on shared memory
  // says: remedy: give each thread a slot of its own
  slots[bad ? 0 : t] = t;
  __syncthreads();
  data[t] = slots[0];
}

CASE(one_byte_of_overlap, 1, 2, 0) {
  __shared__ int words[2];
  words[t] = 1;
  __syncthreads();
  if (t == 0) reinterpret_cast<char*>(words)[bad ? 3 : 4] = 2;
  // finds: race on shared memory
  if (t == 1) *data = words[0];
}

CASE(histogram, 1, 64, 0) {
  __shared__ int counts[4];
  if (t < 4) counts[t] = 0;
  __syncthreads();
  // finds: race on shared memory
  // says: remedy: threads update one place at once: use atomicAdd
  bad ? counts[t % 4]++ : atomicAdd(&counts[t % 4], 1);
}

CASE(atomic_beside_a_plain_access, 1, 64, 0) {
  __shared__ int total;
  if (t == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, 1);
  if (!bad) __syncthreads();
  // finds: race on shared memory
  // says: remedy: put __syncthreads() between the atomics and the plain access
  if (t == 63) *data = total;
}

CASE(global_within_a_block, 1, 64, 0) {
  data[t] = t;
  if (!bad) __syncthreads();
  // finds: race on global memory
  data[64 + t] = data[t / 2];
}

CASE(global_sum, 4, 1, 0) {
  // finds: race on global memory
  // says: atomicAdd
  bad ? * data += i : atomicAdd(data, i);
}

CASE(block_index_forgotten, 2, 32, 0) {
  // finds: race on global memory
  // says: remedy: give each thread an element of its own
  data[bad ? t : i] = 7;
}

CASE(edge_test_forgotten, dim3(2, 1), dim3(4, 4), 0) {
  const int row = static_cast<int>(threadIdx.y);
  // finds: race on global memory
  // says: mend the index, or test it at every edge
  if (bad || i < 6) data[row * 6 + i] = row;
}

#define SWAP(a, b)     \
  [](int& x, int& y) { \
    const int old = x; \
    x = y, y = old;    \
  }(a, b)
CASE(swaps_without_a_barrier, 1, 8, 0) {
  __shared__ int keys[8];
  keys[t] = t;
  __syncthreads();
  for (int step = 1; step < 8; step *= 2) {
    // finds: race on shared memory
    // says no remedy
    if ((t & step) == 0) SWAP(keys[t], keys[t + step]);
    if (!bad) __syncthreads();
  }
}

CASE(compare_and_swap_loop, 2, 32, 0) {
  for (int old = *data; old < 100 - i;) old = atomicCAS(data, old, 100 - i);
  // finds: race on global memory
  if (bad && t == 31) data[1 + i] = *data;
}

__global__ void fill_and_shift(int* data, bool fill, bool shift) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (fill) data[i] = 1;
  __syncthreads();
  // finds: race on global memory
  // says: remedy: a barrier does not reach other blocks
  if (shift && i > 0) data[128 + i] = data[i - 1];
}
HOST_CASE(between_blocks) {
  int* const data = zeros();
  hipLaunchKernelGGL(fill_and_shift, 2, 64, 0, nullptr, data, true, bad);
  if (!bad) hipLaunchKernelGGL(fill_and_shift, 2, 64, 0, nullptr, data, false, true);
}

CASE(last_block_sums, 8, 32, 0) {
  __shared__ bool last;
  if (t == 0) {
    data[8 + blockIdx.x] = 1;
    bad ? __threadfence_block() : __threadfence();
    last = atomicAdd(data, 1) == 7;
  }
  __syncthreads();
  // finds: race on global memory
  // says: put __threadfence() between its write and the atomic
  if (last && t < 8) atomicAdd(data + 1, data[8 + t]);
  if (last && t == 0 && !bad) *data = 0;
}

CASE(every_thread_fences, 4, 32, 0) {
  __shared__ bool last;
  data[8 + i] = 1;
  if (!bad || t == 0) __threadfence();
  __syncthreads();
  if (t == 0) last = atomicAdd(data, 1) == 3;
  __syncthreads();
  // finds: race on global memory
  if (last) atomicAdd(data + 1, data[8 + t]);
}

CASE(lock, 4, 32, 0) {
  while (atomicCAS(data, 0, 1) != 0) continue;
  __threadfence();
  // finds: race on global memory
  data[1] += 1;
  if (!bad) __threadfence();
  atomicExch(data, 0);
}

CASE(spin_on_a_flag, 1, 64, 0) {
  volatile int* const flag = data;
  // finds: race on global memory
  // says: remedy: raise the flag with __threadfence() and then atomicExch
  while (t == 0 && *flag == 0) continue;
  __threadfence();
  if (t == 0) data[2] = bad ? 0 : data[1];
  if (t != 40) return;
  data[1] = 7;
  __threadfence();
  bad ? data[0] = 1 : atomicExch(data, 1);
}

CASE(wait_for_nobody, 1, 2, 0) {
  if (t == 1 && !bad) *static_cast<volatile int*>(data) = 1;
  // finds: wait that never ends
  while (t == 0 && *static_cast<volatile int*>(data) == 0) continue;
}

CASE(volatile_last_warp, 1, 32, 0) {
  __shared__ volatile int sums[32];
  sums[t] = 1;
  __syncthreads();
  for (int step = 16; step > 0; step /= 2) {
    // finds: race on shared memory
    // says: remedy: volatile orders nothing: put __syncwarp()
    if (t < step) sums[t] = sums[t] + sums[t + step];
    if (!bad) __syncwarp();
  }
}

CASE(syncwarp_orders_its_own_warp, 1, 64, 0) {
  __shared__ int slots[64];
  slots[t] = t;
  __syncwarp();
  // finds: race on shared memory
  data[t] = slots[bad ? t % 32 : t ^ 31];
}

CASE(syncwarp_orders_its_own_lanes, 1, 32, 0) {
  __shared__ int slots[32];
  slots[t] = t;
  cg::tiled_partition<16>(cg::this_thread_block()).sync();
  // finds: race on shared memory
  data[t] = slots[t ^ (bad ? 16 : 15)];
}

CASE(early_return, 1, 64, 0) {
  if (bad && t >= 60) return;
  // finds: barrier not reached by every thread
  // says: remedy: put the test around the memory access
  __syncthreads();
}

CASE(different_barriers, 1, 64, 0) {
  if (bad && t < 32) {
    // finds: barrier not reached by every thread
    __syncthreads();
    data[t] = 1;
  } else {
    __syncthreads();
  }
}

CASE(different_rounds, 1, 64, 0) {
  for (int round = 0; round < 2; ++round) {
    // finds: barrier not reached by every thread
    // says: waits here in round 1 of the loop
    if (round == (bad ? t % 2 : 0)) __syncthreads();
  }
}

CASE(uneven_loop, 1, 32, 0) {
  int k = bad ? t : 0;
  do {
    // finds: barrier not reached by every thread
    // says: remedy: give every thread the same number of rounds
    __syncthreads();
  } while ((k += 32) < 40);
}

CASE(lane_outside_its_mask, 1, 32, 0) {
  // finds: lane missing from its own mask
  // says: is lane 16, and passes 0x0000ffff
  // says: remedy: name every lane that makes the call
  data[t] = __shfl_sync(bad ? 0xFFFF : 0xFFFFFFFF, t, 0);
}

CASE(lane_never_arrives, 1, 32, 0) {
  // finds: named lane never arrives
  // says: but lane 16 waits at
  // says: remedy: let every lane make the call, or name only those that do
  if (t < 16) data[t] = __shfl_sync(bad ? 0xFFFFFFFF : 0xFFFF, t, 0);
  __syncthreads();
}

CASE(shuffle_from_outside, 1, 32, 0) {
  // finds: shuffle reads a lane that took no part
  // says: remedy: let every lane make the call
  if (t < 20 || !bad) data[t] = __shfl_down_sync(bad ? 0xFFFFF : 0xFFFFFFFF, t < 20 ? t : 0, 16);
}

CASE(shuffle_beyond_the_block, 1, bad ? 48 : 64, 0) {
  // finds: shuffle reads a lane that took no part
  // says: remedy: make the block a whole number of warps
  data[t] = __shfl_down(t, 16);
}

// Lanes that leave a loop early, or skip a branch, wait for the others where the paths join.
CASE(lanes_join_again, 1, 32, 0) {
  for (int round = 0; round <= t % 3; ++round) {
    assert(__activemask() == (round == 0   ? 0xFFFFFFFF
                              : round == 1 ? 0xB6DB6DB6
                                           : 0x24924924) ||
           bad);
    if (t % 2 == 0) data[t] = static_cast<int>(__activemask());
  }
  assert(__activemask() == 0xFFFFFFFF);
}

CASES_MAIN
