// Scopes, both sides of a hand-off, and loops that poll or only seem to.
#include "cases.hpp"

CASE(block_atomic_between_blocks, 4, 32, 0) {
  // finds: race on global memory
  // says: atomicAdd
  bad ? atomicAdd_block(data, 1) : atomicAdd(data, 1);
}

CASE(block_atomic_beside_a_wider_one, 2, 1, 0) {
  if (i == 0) atomicMax_block(data + (bad ? 0 : 1), 1);
  // finds: race on global memory
  if (i == 1) atomicMax_system(data, 2);
}

CASE(scopes_that_hold_both_threads, 2, 64, 0) {
  t % 2 == 0 ? atomicAdd_block(data + blockIdx.x, 1) : atomicAdd(data + blockIdx.x, 1);
  t % 2 == 0 ? atomicAdd_system(data + 2, 1) : atomicAdd(data + 2, 1);
}

CASE(lock_taken_without_a_fence, 16, 1, 0) {
  while (atomicCAS(data, 0, 1) != 0) continue;
  if (!bad) __threadfence();
  // finds: race on global memory
  // says: __threadfence()
  data[1] += 1;
  __threadfence();
  atomicExch(data, 0);
}

CASE(lock_taken_with_a_block_fence, 2, 1, 0) {
  while (atomicCAS(data, 0, 1) != 0) continue;
  bad ? __threadfence_block() : __threadfence();
  // finds: race on global memory
  data[1] += 1;
  __threadfence();
  atomicExch(data, 0);
}

CASE(first_holder_forgets_its_fence, 2, 1, 0) {
  while (atomicExch(data, 1) != 0) continue;
  if (i == 0) {
    bad ? __threadfence_block() : __threadfence();
    data[1] = 1;
  } else {
    __threadfence();
    // finds: race on global memory
    // says: after taking the lock
    data[1] = 2;
  }
  __threadfence();
  atomicExch(data, 0);
}

CASE(lock_that_tests_and_then_sets, 2, 1, 0) {
  volatile int* const lock = data;
  while ((bad ? *lock : atomicCAS(data, 0, 1)) != 0) continue;
  // finds: race on global memory
  // says: atomicCAS
  if (bad) *lock = 1;
  __threadfence();
  data[1] += 1;
  __threadfence();
  *lock = 0;
}

CASE(volatile_store_after_own_read, 2, 1, 0) {
  volatile int* const value = data + 1;
  while (atomicAdd(data, 0) != i) continue;
  // finds: race on global memory
  *value = bad ? i : *value + 1;
  __threadfence();
  atomicAdd(data, 1);
}

CASE(reader_fences_before_it_waits, 2, 1, 0) {
  if (i == 0) {
    data[1] = 7;
    __threadfence();
    atomicExch(data, 1);
    return;
  }
  __threadfence();
  while (atomicAdd(data, 0) == 0) continue;
  if (!bad) __threadfence();
  // finds: race on global memory
  data[2] = data[1];
}

CASE(writer_fences_before_it_writes, 2, 1, 0) {
  if (i == 0) {
    __threadfence();
    data[1] = 7;
    if (!bad) __threadfence();
    atomicExch(data, 1);
    return;
  }
  while (atomicAdd(data, 0) == 0) continue;
  __threadfence();
  // finds: race on global memory
  data[2] = data[1];
}

CASE(volatile_data_needs_no_fence_before_it, 2, 1, 0) {
  volatile int* const value = data + 1;
  if (i == 0) {
    *value = 7;
    bad ? __threadfence_block() : __threadfence();
    atomicExch(data, 1);
    return;
  }
  while (atomicAdd(data, 0) == 0) continue;
  // finds: race on global memory
  data[2] = *value;
}

CASE(passed_along_a_chain_of_blocks, 4, 1, 0) {
  while (atomicAdd(data, 0) != i) continue;
  __threadfence();
  // finds: race on global memory
  if (i == 3) data[2] = data[1];
  if (i == 0) data[1] = 7;
  if (!bad || i > 0) __threadfence();
  atomicAdd(data, 1);
}

CASE(waits_for_the_wrong_flag, 3, 1, 0) {
  if (i < 2) {
    data[8 + i] = 7;
    __threadfence();
    atomicExch(data + i, 1);
    return;
  }
  while (atomicAdd(data + (bad ? 1 : 0), 0) == 0) continue;
  __threadfence();
  // finds: race on global memory
  data[16] = data[8];
}

// In both of these the waiter runs first in one block, and the raiser in the other.
CASE(poll_that_counts_its_rounds, 2, 64, 0) {
  __shared__ volatile int ready;
  if (t == 0) ready = 0;
  __syncthreads();
  if (t == (blockIdx.x == 0 ? 63 : 0)) ready = 1;
  int rounds = 0;
  while (t == 32 && ready == 0) ++rounds;
  data[i] = rounds;
}

CASE(poll_that_sleeps, 1, 64, 0) {
  volatile int* const flag = data;
  if (t == 63) *flag = 1;
  while (t == 0 && *flag == 0) __nanosleep(20);
}

CASE(warps_take_turns, 1, 128, 0) {
  __shared__ volatile int turn;
  if (t == 0) turn = 0;
  __syncthreads();
  if (t % 32 != 0) return;
  const int own = 3 - t / 32;
  while (turn != own) continue;
  turn = own + 1;
}

CASE(blocks_take_turns, 4, 1, 0) {
  volatile int* const turn = data;
  while (*turn != i) continue;
  __threadfence();
  data[1] += i;
  __threadfence();
  *turn = i + 1;
}

CASE(ring_buffer, 1, 64, 0) {
  __shared__ volatile int head, tail;
  __shared__ int ring[4];
  if (t == 0) head = tail = 0;
  __syncthreads();
  for (int k = 0; t == 0 && k < 20; ++k) {
    while (k - tail == 4) continue;
    __threadfence_block();
    ring[k % 4] = k;
    if (!bad) __threadfence_block();
    head = k + 1;
  }
  for (int k = 0; t == 32 && k < 20; ++k) {
    while (head == k) continue;
    __threadfence_block();
    // finds: race on shared memory
    data[k] = ring[k % 4];
    __threadfence_block();
    tail = k + 1;
  }
}

__device__ bool is_raised(const volatile int* flag) {
  return *flag != 0;
}
CASE(poll_through_a_helper_and_goto, 2, 64, 0) {
  int* const flag = data + blockIdx.x;
  if (t == (blockIdx.x == 0 ? 63 : 0)) atomicExch(flag, 1);
again:
  if (t == 32 && !is_raised(flag)) goto again;
}

CASE(while_loop_that_only_sums, 1, 32, 0) {
  __shared__ volatile int cells[33];
  cells[t] = 1;
  if (t == 0) cells[32] = 0;
  __syncthreads();
  if (t == 0) cells[32] = 5;
  if (!bad) __syncwarp();
  int k = 0;
  while (k < 33) {
    // finds: race on shared memory
    data[t] = data[t] + cells[k];
    k = k + 1;
  }
}

CASE(loop_that_rereads_but_does_not_wait, 1, 64, 0) {
  __shared__ volatile int scale;
  if (t == 0) scale = 1;
  __syncthreads();
  if (t == 0) scale = 2;
  if (!bad) __syncthreads();
  // finds: race on shared memory
  for (int k = 0; t == 40 && k < 3; ++k) data[k] = scale;
}

CASE(flag_tested_once, 1, 64, 0) {
  __shared__ volatile int ready;
  if (t == 0) ready = 0;
  __syncthreads();
  if (t == 0) ready = 1;
  if (!bad) __syncthreads();
  // finds: race on shared memory
  if (t == 40 && ready == 1) *data = 1;
}

CASE(poll_without_volatile, 1, 64, 0) {
  if (t == 0) atomicExch(data, 1);
  // finds: race on global memory
  while (t == 40 && (bad ? *data : atomicAdd(data, 0)) == 0) continue;
}

CASE(counted_wait_for_nobody, 1, 64, 0) {
  if (t == 63 && !bad) atomicExch(data, 1);
  unsigned rounds = 0;
  // finds: wait that never ends
  while (t == 0 && *static_cast<volatile int*>(data) == 0) ++rounds;
  data[1 + t] = rounds > 0 ? 1 : 0;
}

CASE(syncwarp_one_round_too_early, 1, 128, 0) {
  __shared__ int sums[128];
  sums[t] = 1;
  __syncthreads();
  for (int step = 64; step > 0; step /= 2) {
    // finds: race on shared memory
    // says: __syncthreads()
    if (t < step) sums[t] += sums[t + step];
    step > (bad ? 64 : 32) ? __syncthreads() : __syncwarp();
  }
}

CASE(mask_names_lanes_that_have_exited, 1, 32, 0) {
  if (t >= 20) return;
  data[t] = static_cast<int>(__ballot_sync(0xFFFFFFFF, 1));
  assert(data[t] == 0xFFFFF);
}

CASES_MAIN
