// Loops, jumps, waits and hand-offs in many spellings.
#include <cooperative_groups.h>

#include "sound.hpp"

PROGRAM(goto_past_declarations, 1, 4) {
  if (threadIdx.x % 2 == 0) goto even;
  int value, pair[2];
  value = pair[0] = 1;
  goto done;
even:
  value = pair[0] = 2;
done:
  assert(value + pair[0] == (threadIdx.x % 2 == 0 ? 4 : 2));
}

PROGRAM(goto_into_and_out_of_loops, 1, 4) {
  int i = 0, sum = 0;
  goto inside;
  for (; i < 3; ++i) {
    __syncthreads();
  inside:
    for (int j = 0;; ++j) {
      if (j == 2) goto next;
      sum += 1;
    }
  next:;
  }
  __syncthreads();
  assert(sum == 6);
}

PROGRAM(loop_unrolled_by_a_switch, 1, 7) {
  const int count = threadIdx.x + 1;
  int rounds = (count + 2) / 3, sum = 0;
  switch (count % 3) {
    int spare[2];
    case 0:
      do {
        ++sum;
        [[fallthrough]];
        case 2:
          ++sum;
          [[fallthrough]];
        case 1:
          spare[1] = 1;
          sum += spare[1];
      } while (--rounds > 0);
  }
  __syncthreads();
  assert(sum == count);
}

PROGRAM(bodies_without_braces, 1, 4) {
  int sum = 0, i = 0;
  // clang-format off
  if (threadIdx.x < 2) for (int k = 0; k < 2; ++k) if (k == 0) ++sum; else sum += 2;
  else do ++sum; while (sum < 3);
  while (++i < 3);
  for (;;) if (++i > 5) break;
  if (sum == 0) while (true) {} else switch (i) default: ++i;
  for (int k = 0; k < 1; ++k) [[maybe_unused]] int alone;
  // clang-format on
  assert(sum == 3 && i == 7);
}

PROGRAM(pragmas_and_hints, 1, 4) {
  int sums[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) sums[i] = i;
  _Pragma("unroll 2") for (int i = 1; i < 4; ++i) sums[i] += sums[i - 1];
  if (sums[0] == 0)
#pragma unroll 1
    while (sums[3] < 8) ++sums[3];
  assert(sums[3] == 8);
}

PROGRAM(uneven_loops_between_barriers, 1, 40) {
  __shared__ int cells[100];
  for (int round = 0; round < 3; ++round) {
    for (int i = threadIdx.x; i < 100; i += blockDim.x) cells[i] = round;
    __syncthreads();
    assert(cells[99 - threadIdx.x] == round);
    __syncthreads();
    if (threadIdx.x % 2 == 0) continue;
    data[threadIdx.x] += 1;
  }
}

PROGRAM(barrier_in_a_condition, 1, 32) {
  int left = threadIdx.x % 4, rounds = 0;
  while (__syncthreads_or(left > 0)) --left, ++rounds;
  for (int i = 0; i < 2; __syncthreads(), ++i) ++rounds;
  assert(rounds == 5);
}

__device__ int sum_tree(int* cells, unsigned half) {
  __syncthreads();
  if (half == 0) return cells[0];
  if (threadIdx.x < half) cells[threadIdx.x] += cells[threadIdx.x + half];
  return sum_tree(cells, half / 2);
}
PROGRAM(barrier_in_a_recursion, 1, 64) {
  __shared__ int cells[64];
  cells[threadIdx.x] = 1;
  assert(sum_tree(cells, 32) == 64);
}

PROGRAM(statement_expressions, 1, 2) {
  const int sum = ({
    int parts[2], total = 0;
    for (int& part : parts) total += part = 2;
    total;
  });
  assert(sum == 4);
}

PROGRAM(warps_take_turns, 1, 128) {
  __shared__ volatile int turn;
  __shared__ int total;
  if (threadIdx.x == 0) turn = total = 0;
  __syncthreads();
  if (threadIdx.x % 32 == 0) {
    const int own = 3 - threadIdx.x / 32;
    for (unsigned pause = 8; turn != own; pause = min(2 * pause, 256U)) __nanosleep(pause);
    __threadfence_block();
    total = 10 * total + own;
    __threadfence_block();
    turn = own + 1;
  }
  __syncthreads();
  assert(total == 123);
}

PROGRAM(producer_and_consumer, 1, 64) {
  __shared__ volatile int written, taken;
  __shared__ int ring[2];
  if (threadIdx.x == 0) written = taken = 0;
  __syncthreads();
  for (int item = 0; item < 6; ++item) {
    if (threadIdx.x == 0) {
      while (item - taken >= 2) continue;
      __threadfence_block();
      ring[item % 2] = item;
      __threadfence_block();
      written = item + 1;
    } else if (threadIdx.x == 32) {
      while (written <= item) continue;
      __threadfence_block();
      assert(ring[item % 2] == item);
      __threadfence_block();
      taken = item + 1;
    }
  }
}

PROGRAM(waits_for_either_of_two_flags, 1, 96) {
  volatile int* const flags = data;
  if (threadIdx.x == 32) flags[1] = 1;
  if (threadIdx.x % 64 != 0) return;
  int which = 0;
  while (flags[which] == 0) which = 1 - which;
  assert(which == 1);
}

PROGRAM(whole_warp_waits, 1, 96) {
  volatile int* const flag = data;
  if (threadIdx.x == 32) *flag = 1;
  if (threadIdx.x / 32 == 1) return;
  while (!__all_sync(0xFFFFFFFF, *flag)) continue;
}

PROGRAM(blocks_pass_on_a_running_sum, 6, 32) {
  __shared__ int ticket, before;
  volatile int* const sums = data + 1;
  if (threadIdx.x == 0) {
    ticket = atomicAdd(data, 1);
    int seen = 0;
    if (ticket > 0) do {
        seen = sums[ticket - 1];
      } while (seen == 0);
    before = seen;
    sums[ticket] = seen + 32;
  }
  __syncthreads();
  assert(before == 32 * ticket);
}

class Locked {
 public:
  __device__ explicit Locked(int* lock) : lock_(lock) {
    while (atomicExch(lock_, 1) == 1) continue;
    __threadfence();
  }
  __device__ ~Locked() {
    __threadfence();
    atomicExch(lock_, 0);
  }

 private:
  int* lock_;
};
__global__ void count_under_a_lock(int* data) {
  const Locked locked(data);
  ++data[1];
}
HOST_PROGRAM(lock_held_by_an_object) {
  count_under_a_lock<<<3, 40>>>(data);
  WAIT();
  assert(data[1] == 120);
}

__global__ void keep_the_largest(float* largest) {
  auto* const bits = reinterpret_cast<int*>(largest);
  int seen = *bits, assumed;
  do {
    assumed = seen;
    const float larger = fmaxf(__int_as_float(assumed), threadIdx.x + blockIdx.x);
    seen = atomicCAS(bits, assumed, __float_as_int(larger));
  } while (seen != assumed);
}
HOST_PROGRAM(maximum_by_compare_and_swap) {
  keep_the_largest<<<3, 64>>>(reinterpret_cast<float*>(data));
  WAIT();
  assert(*reinterpret_cast<float*>(data) == 65);
}

PROGRAM(only_the_leader_has_a_value_to_share, 1, 64) {
  const auto warp =
      cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  int start;
  if (warp.thread_rank() == 0) start = atomicAdd(data, 32);
  start = warp.shfl(start, 0);
  assert(++data[1 + start + warp.thread_rank()] == 1);
}
