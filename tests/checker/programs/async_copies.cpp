// Asynchronous copies, and libcu++'s barriers, pipelines and atomics.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "cases.hpp"

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

// Makes each of the 256 elements its own index.
__device__ void number(int* data) {
  for (int at = threadIdx.x; at < 256; at += blockDim.x) data[at] = at;
  __syncthreads();
}

CASE(a_barrier_is_no_wait, 1, 64, 64 * sizeof(int)) {
  extern __shared__ int tile[];
  number(data);
  __pipeline_memcpy_async(&tile[t], &data[t], sizeof(int));
  __pipeline_commit();
  if (!bad) __pipeline_wait_prior(0);
  __syncthreads();
  // finds: asynchronous copy not awaited
  const int mirrored = tile[63 - t];
  assert(bad || mirrored == 63 - t);
}

CASE(a_wait_is_no_barrier, 1, 64, 0) {
  __shared__ int tile[64];
  number(data);
  __pipeline_memcpy_async(&tile[t], &data[t], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  if (!bad) __syncthreads();
  // finds: race on shared memory
  data[64 + t] = tile[t / 2];
}

CASE(the_newest_batch, 1, 32, 0) {
  __shared__ int2 tiles[2][32];
  number(data);
  for (auto& tile : tiles) {
    __pipeline_memcpy_async(&tile[t], &data[2 * t], sizeof(int2), sizeof(int));
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  // finds: asynchronous copy not awaited
  const int2 pair = tiles[bad ? 1 : 0][t];
  assert(bad || (pair.x == 2 * t && pair.y == 0));
  __pipeline_wait_prior(0);
}

CASE(misaligned_copy, 1, 1, 0) {
  __shared__ int4 four;
  // finds: API call misused
  // says: an asynchronous copy is less aligned than it promises
  __pipeline_memcpy_async(&four, &data[bad ? 1 : 4], sizeof four);
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

CASE(swapped_sides, 1, 1, 0) {
  __shared__ int one;
  one = 1;
  // finds: API call misused
  // says: it copies only from global memory to shared memory
  __pipeline_memcpy_async(bad ? data : &one, bad ? &one : data, sizeof one);
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

CASE(the_source_is_read_late, 1, 32, 0) {
  __shared__ int tile[32];
  __pipeline_memcpy_async(&tile[t], &data[t], sizeof(int));
  __pipeline_commit();
  if (!bad) __pipeline_wait_prior(0);
  // finds: asynchronous copy not awaited
  // says: starts a copy from there
  data[t] = 1;
  __pipeline_wait_prior(0);
}

CASE(a_copy_after_the_commit, 1, 32, 0) {
  __shared__ int tile[32];
  if (bad) __pipeline_commit();
  __pipeline_memcpy_async(&tile[t], &data[t], sizeof(int));
  if (!bad) __pipeline_commit();
  __pipeline_wait_prior(0);
  // finds: asynchronous copy not awaited
  // says: its newest group was not committed
  data[32 + t] = tile[t];
}

// The bytes that do not fill an int4 are not copied.
CASE(the_type_promises_an_alignment, 1, 32, 0) {
  __shared__ int4 tile[4];
  const cg::thread_block block = cg::this_thread_block();
  if (t == 0) tile[2].x = 7;
  // finds: API call misused
  // says: less aligned than it promises
  cg::memcpy_async(block, tile, reinterpret_cast<const int4*>(data + (bad ? 1 : 4)), 40);
  cg::wait(block);
  assert(tile[1].w == 0 && tile[2].x == 7);
}

CASE(a_group_awaits_too_few, 1, 64, 0) {
  __shared__ int tiles[2][64];
  const cg::thread_block block = cg::this_thread_block();
  number(data);
  cg::memcpy_async(block, tiles[0], data, sizeof tiles[0]);
  cg::memcpy_async(block, tiles[1], 64, data + 64, 192);
  cg::wait_prior<1>(block);
  assert(tiles[0][63 - t] == 63 - t);
  if (!bad) cg::wait(block);
  // finds: asynchronous copy not awaited
  const int later = tiles[1][t];
  assert(bad || later == 64 + t);
  cg::wait(block);
}

CASE(a_copy_overtakes_the_readers, 1, 64, 0) {
  __shared__ int tile[64];
  const cg::thread_block block = cg::this_thread_block();
  tile[t] = 0;
  block.sync();
  if (t == 0) data[0] = tile[63];
  if (!bad) block.sync();
  // finds: race on shared memory
  cg::memcpy_async(block, tile, data + 64, sizeof tile);
  cg::wait(block);
}

CASE(one_threads_pipeline, 1, 32, 0) {
  __shared__ int tiles[2][32];
  number(data);
  auto pipeline = cuda::make_pipeline();
  for (int stage = 0; stage < 2; ++stage) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&tiles[stage][t], &data[32 * stage + t], cuda::aligned_size_t<4>(4),
                       pipeline);
    pipeline.producer_commit();
  }
  pipeline.consumer_wait();
  assert(tiles[0][t] == t);
  pipeline.consumer_release();
  if (!bad) cuda::pipeline_consumer_wait_prior<0>(pipeline);
  // finds: asynchronous copy not awaited
  const int later = tiles[1][t];
  assert(bad || later == 32 + t);
  cuda::pipeline_consumer_wait_prior<0>(pipeline);
}

CASE(a_commit_is_no_wait, 1, 64, 0) {
  __shared__ int tile[64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const cg::thread_block block = cg::this_thread_block();
  number(data);
  auto pipeline = cuda::make_pipeline(block, &state);
  pipeline.producer_acquire();
  cuda::memcpy_async(block, tile, data, sizeof tile, pipeline);
  pipeline.producer_commit();
  bad ? block.sync() : pipeline.consumer_wait();
  // finds: asynchronous copy not awaited
  const int mirrored = tile[63 - t];
  assert(bad || mirrored == 63 - t);
}

// One warp copies eight tiles through two stages, and the other reads them.
CASE(producers_and_consumers, 1, 64, 0) {
  __shared__ int tiles[2][32];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  number(data);
  const auto role = t < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, role);
  for (int batch = 0; batch < 8; ++batch) {
    int* const tile = tiles[batch % 2];
    if (t < 32) {
      pipeline.producer_acquire();
      // finds: race on shared memory
      cuda::memcpy_async(&tile[t], &data[32 * batch + t], sizeof(int), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      if (bad) pipeline.consumer_release();
      const int mirrored = tile[63 - t];
      assert(bad || mirrored == 32 * batch + 63 - t);
      if (!bad) pipeline.consumer_release();
    }
  }
}

CASE(arriving_is_no_wait, 1, 64, 0) {
  __shared__ int tile[64];
  __shared__ Barrier barrier;
  if (t == 0) init(&barrier, 64);
  number(data);
  cuda::memcpy_async(cg::this_thread_block(), tile, data, sizeof tile, barrier);
  Barrier::arrival_token token = barrier.arrive();
  bad ? __syncthreads() : barrier.wait(cuda::std::move(token));
  // finds: asynchronous copy not awaited
  const int mirrored = tile[63 - t];
  assert(bad || mirrored == 63 - t);
}

CASE(a_copy_after_the_arrival, 1, 1, 0) {
  __shared__ int one;
  __shared__ Barrier barrier;
  init(&barrier, 1);
  if (!bad) cuda::memcpy_async(&one, data, sizeof one, barrier);
  Barrier::arrival_token token = barrier.arrive();
  if (bad) cuda::memcpy_async(&one, data, sizeof one, barrier);
  barrier.wait(cuda::std::move(token));
  // finds: asynchronous copy not awaited
  data[1] = one;
}

CASE(a_count_too_high, 1, 32, 0) {
  __shared__ Barrier barrier;
  if (t == 0) init(&barrier, bad ? 33 : 32);
  __syncthreads();
  // finds: wait that never ends
  // says: it lacks 1 arrival
  barrier.arrive_and_wait();
}

CASE(no_release, 1, 32, 0) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state);
  for (int batch = 0; batch < 2; ++batch) {
    // finds: wait that never ends
    pipeline.producer_acquire();
    pipeline.producer_commit();
    pipeline.consumer_wait();
    if (!bad) pipeline.consumer_release();
  }
}

CASE(one_phase_in_each_round, 1, 64, 0) {
  __shared__ int tile[64];
  __shared__ Barrier barrier;
  if (t == 0) init(&barrier, 64);
  __syncthreads();
  for (int round = 0; round < 3; ++round) {
    // finds: race on shared memory
    tile[t] = round;
    barrier.arrive_and_wait();
    data[t] += tile[0];
    if (!bad) barrier.arrive_and_wait();
  }
}

struct CountPhase {
  __device__ void operator()() const noexcept { ++*phases; }
  int* phases;
};

CASE(completion_and_dropping_out, 1, 64, 0) {
  using Counting = cuda::barrier<cuda::thread_scope_block, CountPhase>;
  __shared__ __align__(8) char bytes[sizeof(Counting)];
  auto* const barrier = reinterpret_cast<Counting*>(bytes);
  if (t == 0) new (barrier) Counting(64, CountPhase{data});
  __syncthreads();
  if (t >= 40) return barrier->arrive_and_drop();
  for (int phase = 0; phase < 3; ++phase) barrier->arrive_and_wait();
  assert(*data == 3);
}

CASE(a_relaxed_flag, 2, 1, 0) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> flag(data[0]);
  if (i == 0) {
    data[1] = 7;
    flag.store(1, cuda::memory_order_release);
  } else {
    flag.wait(0, bad ? cuda::memory_order_relaxed : cuda::memory_order_acquire);
    // finds: race on global memory
    data[2] = data[1];
  }
}

CASE(a_scope_too_small, 2, 32, 0) {
  if (!bad) cuda::atomic_ref<int, cuda::thread_scope_device>(data[0]) += 1;
  // finds: race on global memory
  if (bad) cuda::atomic_ref<int, cuda::thread_scope_block>(data[0]) += 1;
}

CASE(a_lock_with_fences, 2, 1, 0) {
  const cuda::atomic_ref<int> lock(data[0]);
  for (int open = 0; !lock.compare_exchange_weak(open, 1, cuda::memory_order_relaxed);) open = 0;
  if (!bad) cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
  // finds: race on global memory
  data[1] = i;
  cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
  lock.store(0, cuda::memory_order_relaxed);
}

CASE(atomics_in_shared_memory, 1, 64, 0) {
  __shared__ cuda::atomic<int, cuda::thread_scope_block> most;
  __shared__ cuda::atomic<float, cuda::thread_scope_block> sum;
  __shared__ cuda::std::atomic<int*> next;
  if (t == 0) most = 0, sum = 0, next = data;
  __syncthreads();
  most.fetch_max(t, cuda::memory_order_relaxed);
  sum.fetch_add(0.5F, cuda::memory_order_relaxed);
  *next++ = t;
  __syncthreads();
  assert(most == 63 && sum == 32 && next == data + 64);
}

#ifndef __NVCC__
CASE(hips_own_atomics, 2, 1, 0) {
  const int scope = bad ? __HIP_MEMORY_SCOPE_WORKGROUP : __HIP_MEMORY_SCOPE_AGENT;
  // finds: race on global memory
  const int before = __hip_atomic_fetch_add(data, 2, __ATOMIC_RELAXED, scope);
  assert(before == 0 || before == 2);
}
#endif

__global__ void scale(int* data, int factor) {
  extern __shared__ int one[];
  // finds: shared access out of bounds
  one[0] = factor;
  *data = 3 * one[0];
}

HOST_CASE(launch_with_a_configuration) {
  int* const data = zeros();
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributePriority;
  attribute.val.priority = 0;
  const cudaLaunchConfig_t configuration{1, 1, bad ? 0 : sizeof(int), nullptr, &attribute, 1};
  const cudaError_t status = cudaLaunchKernelEx(&configuration, scale, data, short{5});
  require(bad || (status == cudaSuccess && first_of(data) == 15));
}

CASES_MAIN
