// Blocks that run side by side, faults that only some orders show, and crowds of readers.
#include <hip/hip_cooperative_groups.h>

#include "cases.hpp"

static int multiprocessors() {
  int count = 0;
  hipDeviceGetAttribute(&count, hipDeviceAttributeMultiprocessorCount, 0);
  return count;
}

static __device__ void raise_to(int* flag, int value) {
  __threadfence();
  atomicExch(flag, value);
}
static __device__ void await(int* flag, int value) {
  // finds: wait that never ends
  // says: for a change at offset 0
  // says: never begins
  while (atomicAdd(flag, 0) < value) continue;
  __threadfence();
}

CASE(grid_as_large_as_the_gpu, multiprocessors(), 32, 0) {
  // finds: race on global memory
  if (t == 0) bad ? * data += 1 : atomicAdd(data, 1);
}

static __global__ void rotate(int* data, bool bad) {
  extern __shared__ int kept[];
  __shared__ int own_block;
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const int i = static_cast<int>(grid.thread_rank());
  kept[threadIdx.x] = data[i] = i;
  if (threadIdx.x == 0) own_block = blockIdx.x;
  for (int round = 0; round < 3; ++round) {
    grid.sync();
    const int next = data[(i + 32) % grid.size()];
    bad ? __syncthreads() : grid.sync();
    // finds: race on global memory
    data[i] = next + kept[31 - threadIdx.x] - (own_block * 32 + 31 - threadIdx.x);
  }
}
HOST_CASE(grid_barrier) {
  int* data = zeros(multiprocessors() * 32);
  void* arguments[] = {&data, &bad};
  hipLaunchCooperativeKernel(rotate, multiprocessors(), 32, arguments, 32 * sizeof(int), nullptr);
  require(bad || first_of(data + 5) == 101);
}

static __global__ void leave_early(bool bad) {
  if (bad && blockIdx.x == 2) return;
  // finds: wait that never ends
  // says: block (0, 0, 0), thread (0, 0, 0) waits here, for every block of the grid
  cooperative_groups::this_grid().sync();
}
HOST_CASE(block_skips_the_grid_barrier) {
  void* arguments[] = {&bad};
  hipLaunchCooperativeKernel(leave_early, 4, 64, arguments, 0, nullptr);
}

static __global__ void meet() {
  // finds: API call misused
  // says: not cooperative
  cooperative_groups::this_grid().sync();
}
HOST_CASE(grid_barrier_in_a_plain_launch) {
  bad ? hipLaunchKernel(meet, 2, 32, nullptr, 0, nullptr)
      : hipLaunchCooperativeKernel(meet, 2, 32, nullptr, 0, nullptr);
}
HOST_CASE(cooperative_launch_too_large) {
  int each = 0;
  hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 1, 48 * 1024);
  require(each == 4);
  // finds: launch refused
  // says: holds only 528
  hipLaunchCooperativeKernel(meet, each * multiprocessors() + (bad ? 1 : 0), 1, nullptr, 48 * 1024,
                             nullptr);
}
HOST_CASE(occupancy_without_an_opt_in) {
  int each = 1;
  hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 32, 100 * 1024);
  require(each == 0);
}

CASE(more_blocks_wait_than_fit, 4 * multiprocessors() + (bad ? 1 : 0), 1, 48 * 1024) {
  atomicAdd(data, 1);
  await(data, gridDim.x);
}

CASE(chain_from_the_last_block, 200, 1, 0) {
  static __device__ int values[200];
  if (i < 199) await(data + i + 1, 1);
  values[i] = i;
  // finds: race on global memory
  if (i == 0) data[255] = values[199] + values[150];
  bad&& i == 150 ? void(atomicExch(data + i, 1)) : raise_to(data + i, 1);
}

CASE(two_blocks_wait_for_each_other, 2, 64, 0) {
  __shared__ int seen;
  if (i == 64) {
    if (!bad) atomicExch(data, 1);
    while (atomicAdd(data + 1, 0) == 0) continue;
  }
  if (blockIdx.x == 1) return;
  // finds: wait that never ends
  // says: block (1, 0, 0), thread (0, 0, 0) waits here, for a change at offset 4
  do {
    __syncthreads();
    if (t == 0) seen = atomicAdd(data, 0);
    __syncthreads();
  } while (seen == 0);
  if (t == 0) atomicExch(data + 1, 1);
}

CASE(volatile_wait_for_a_later_block, 2, 32, 0) {
  volatile int* const flag = data;
  if (i == 32) {
    data[1] = 7;
    if (!bad) __threadfence();
    atomicExch(data, 1);
  }
  if (blockIdx.x == 1) return;
  while (*flag == 0) continue;
  __threadfence();
  // finds: race on global memory
  data[2 + t] = data[1];
}

CASE(plain_wait_for_a_later_block, 2, 1, 0) {
  // finds: race on global memory
  if (i == 1) bad ? * data = 1 : atomicExch(data, 1);
  while (i == 0 && (bad ? *data : atomicAdd(data, 0)) == 0) continue;
}

CASE(wait_that_takes_a_lock_to_look, 2, 1, 0) {
  for (bool done = false; !done; raise_to(data, 0)) {
    while (atomicCAS(data, 0, 1) != 0) continue;
    __threadfence();
    data[1] |= i;
    done = data[1] == 1;
  }
}

CASE(mailbox_without_an_answer, 2, 1, 0) {
  for (int message = 0; message < 2; ++message) {
    int& box = data[1 + (bad ? 0 : message)];
    if (i == 1) await(data, message + 1);
    // finds: race on global memory
    // says: another order
    i == 0 ? box = 10 + message : data[8 + message] = box;
    if (i == 0) raise_to(data, message + 1);
  }
}

static __global__ void pass(int* data, int value) {
  if (blockIdx.x == 1) await(data, 1);
  // finds: race on global memory
  blockIdx.x == 0 ? data[1] = value : data[2] = data[1];
  if (blockIdx.x == 0) raise_to(data, 1);
}
HOST_CASE(flag_not_reset) {
  int* const data = zeros();
  for (int value = 1; value <= 9; ++value) {
    if (!bad || value < 9) hipMemset(data, 0, sizeof(int));
    hipLaunchKernelGGL(pass, 2, 1, 0, nullptr, data, value);
  }
}

CASE(flag_is_down_in_the_first_order, 1, 64, 0) {
  if (t == 0 && atomicAdd(data, 0) == 1) {
    if (!bad) __threadfence();
    // finds: race on global memory
    data[2] = data[1];
  }
  if (t == 40) data[1] = 7, raise_to(data, 1);
}

CASE(first_block_takes_all_the_work, 4, 1, 0) {
  // finds: race on global memory
  while (atomicAdd(data, 1) < 20) bad ? data[1] += 1 : atomicAdd(data + 1, 1);
}

// The second block's store ends the first one's release sequence. An addition does not.
CASE(release_sequence, 3, 1, 0) {
  if (i == 0) data[1] = 7, raise_to(data, 1);
  if (i == 1) {
    while (atomicAdd(data, 0) == 0) continue;
    bad ? __atomic_store_n(data, 2, __ATOMIC_RELAXED) : void(atomicAdd(data, 1));
    atomicExch(data + 3, 1);
  }
  if (i < 2) return;
  while (atomicAdd(data + 3, 0) == 0) continue;
  await(data, 2);
  // finds: race on global memory
  data[2] = data[1];
}

CASE(second_of_three_lanes_is_forgotten, 1, 4, 0) {
  __shared__ int value;
  if (t == 0) value = 1;
  __syncthreads();
  if (t < 3) data[t] = value;
  if (!bad || t != 1) __syncwarp(bad ? 0b1101 : 0b1111);
  // finds: race on shared memory
  if (t == 3) value = 2;
}

CASE(one_of_many_blocks_is_forgotten, 9, 1, 0) {
  if (i < 8) data[10 + i] = data[1];
  if (i < 8 && !(bad && i == 4)) __threadfence();
  if (atomicAdd(data, 1) < 8 && i < 8) return;
  await(data, 9);
  // finds: race on global memory
  if (i == 8) data[1] = 2;
}

static __global__ void copy_first(int* to, const int* from) {
  // finds: race on global memory
  *to = *from;
}
static hipStream_t after_three_readers(int* data, bool forgets_second) {
  hipDeviceSynchronize();
  hipStream_t streams[4];
  for (hipStream_t& stream : streams) hipStreamCreate(&stream);
  for (int k = 0; k < 3; ++k)
    hipLaunchKernelGGL(copy_first, 1, 1, 0, streams[k], data + 1 + k, data);
  for (int k = 0; k < 3; k += forgets_second ? 2 : 1) hipStreamSynchronize(streams[k]);
  return streams[3];
}
HOST_CASE(kernel_forgets_second_of_three_streams) {
  int* const data = zeros();
  hipLaunchKernelGGL(copy_first, 1, 1, 0, after_three_readers(data, bad), data, data + 9);
}
HOST_CASE(fill_forgets_second_of_three_streams) {
  int* const data = zeros();
  // finds: race on global memory
  hipMemsetAsync(data, 0, sizeof(int), after_three_readers(data, bad));
}

CASE(race_makes_threads_miss_a_barrier, 1, 64, 0) {
  __shared__ bool changed;
  bool again = true;
  for (int round = 0; again; ++round) {
    // finds: race on shared memory
    if (t == 0) changed = false;
    // finds: barrier not reached by every thread
    __syncthreads();
    if (t == 9 && round < 2) changed = true;
    __syncthreads();
    again = changed;
    if (!bad) __syncthreads();
  }
}

CASE(race_gives_a_wild_index, 1, 64, 0) {
  __shared__ int index;
  if (t == 0) index = 1 << 20;
  __syncthreads();
  // finds: race on shared memory
  if (t == 63) index = 0;
  if (!bad) __syncthreads();
  // finds: global access out of bounds
  data[index + t] = 1;
}

CASE(launch_goes_on_after_an_allowed_barrier, 1, 64, 0) {
  if (t < 32) {
    __syncthreads();  // kernelcheck: allow barrier
  } else {
    data[t] = 1;
    __syncthreads();
  }
  // finds: race on global memory
  data[bad ? 0 : t] = t;
}

CASE(launch_cannot_go_on_after_an_allowed_store, 1, 1, 0) {
  // finds: global access out of bounds
  // says: a comment allows this
  data[bad ? 256 : 0] = 1;  // kernelcheck: allow bounds
}

CASES_MAIN
