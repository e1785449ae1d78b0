// Shuffles, votes and cooperative groups. These values hold on an H100, which is the reference.
#include <gtest/gtest.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <cstdint>
#include <vector>

#include "on_device.hpp"
#include "support/device_buffer.hpp"

namespace {

namespace cg = cooperative_groups;

constexpr unsigned all = 0xFFFFFFFF;
constexpr int threads = 64;

// Each thread notes the line of its first wrong value.
#define SAME(actual, expected)                                                                 \
  if (auto value = (actual); value != static_cast<decltype(value)>(expected) && wrong[t] == 0) \
  wrong[t] = __LINE__

class Warps : public OnDevice {
 protected:
  // The block has two dimensions, which warps cut across.
  static void check(void (*kernel)(int*)) {
    const DeviceBuffer<int> wrong{std::vector<int>(threads)};
    hipLaunchKernelGGL(kernel, 1, dim3(16, threads / 16), 0, nullptr, wrong.data());
    HIP_CHECK(hipGetLastError());
    EXPECT_EQ(copy_to_host(wrong.data(), threads), std::vector<int>(threads));
  }
};

__device__ int thread_number() {
  return static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
}

__global__ void shuffles(int* wrong) {
  const int t = thread_number();
  const int lane = t % 32;
  SAME(__lane_id(), lane);
  SAME(__shfl_sync(all, t, 5), t - lane + 5);
  SAME(__shfl_sync(all, t, lane - 1), t - lane + (lane + 31) % 32);
  SAME(__shfl_sync(all, t, 11, 8), t / 8 * 8 + 3);
  SAME(__shfl_up_sync(all, t, 3), lane >= 3 ? t - 3 : t);
  SAME(__shfl_up_sync(all, t, 3, 4), t % 4 == 3 ? t - 3 : t);
  SAME(__shfl_down_sync(all, t, 3), lane < 29 ? t + 3 : t);
  SAME(__shfl_down_sync(all, t, 3, 16), t % 16 < 13 ? t + 3 : t);
  SAME(__shfl_xor_sync(all, t, 9), t ^ 9);
  SAME(__shfl_xor_sync(all, t, 8, 8), t & ~8);
  SAME(__shfl_down(0.1 * t, 1), 0.1 * (lane < 31 ? t + 1 : t));
  SAME(__shfl_xor(1LL << t % 60, 1), 1LL << (t ^ 1) % 60);
  SAME(__shfl_up(t, 1) + __shfl(t, 0), (lane > 0 ? t - 1 : t) + t - lane);
  SAME(__half2float(__shfl_xor_sync(all, __int2half_rn(t), 2)), t ^ 2);
  if (lane < 8) {
    SAME(__shfl_sync(0xFF, t, 7), t - lane + 7);
  } else {
    SAME(__shfl_sync(~0xFFU, t, 8), t - lane + 8);
  }
}

TEST_F(Warps, Shuffle) {
  check(shuffles);
}

__global__ void votes(int* wrong) {
  const int t = thread_number();
  int same = 0;
  SAME(__ballot_sync(all, t % 4 == 1), 0x22222222);
  SAME(__ballot(t < 40), t < 32 ? all : 0xFF);
  SAME(__any_sync(all, t == 33) + 2 * __all_sync(all, t != 33), t < 32 ? 2 : 1);
  SAME(__any(t == 0) + 2 * __all(t), t < 32 ? 1 : 2);
  SAME(__uni_sync(all, t > 40), t < 32);
  SAME(__match_any_sync(all, t % 2), t % 2 == 0 ? 0x55555555 : 0xAAAAAAAA);
  SAME(__match_all_sync(all, t > 40 ? 1.0 : 2.0, &same), t < 32 ? all : 0);
  SAME(same, t < 32);
  SAME(__reduce_add_sync(all, t), t < 32 ? 496 : 1520);
  SAME(__reduce_min_sync(all, -t), t < 32 ? -31 : -63);
  SAME(__reduce_max_sync(all, static_cast<unsigned>(-t)), t < 32 ? all : all - 31);
  SAME(__reduce_or_sync(all, static_cast<unsigned>(t)), t | 31);
  SAME(__reduce_and_sync(all, static_cast<unsigned>(t)), t & 32);
  if (t % 32 < 3) {
    SAME(__ballot_sync(7, 1), 7);
    SAME(__reduce_xor_sync(7, static_cast<unsigned>(t)), t < 32 ? 3 : 35);
  }
  SAME(__syncthreads_count(t % 3 == 0), 22);
  SAME(__syncthreads_and(t < 64) + 2 * __syncthreads_and(t < 63), 1);
  SAME(__syncthreads_or(t == 63) + 2 * __syncthreads_or(t == 64), 1);
}

TEST_F(Warps, Vote) {
  check(votes);
}

__global__ void groups(int* wrong) {
  const int t = thread_number();
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  const cg::thread_group pair = cg::tiled_partition(block, 2);
  SAME(block.thread_rank() + 100 * block.size(), t + 6400);
  SAME(cg::this_grid().thread_rank(), t);
  SAME(tile.thread_rank() + 10 * tile.meta_group_rank() + 100 * tile.meta_group_size(),
       t % 8 + t / 8 * 10 + 800);
  SAME(pair.thread_rank() + 10 * pair.size(), t % 2 + 20);
  SAME(tile.shfl(t, 2), t / 8 * 8 + 2);
  SAME(tile.shfl_down(t, 5), t % 8 < 3 ? t + 5 : t);
  SAME(tile.shfl_up(t, 5), t % 8 >= 5 ? t - 5 : t);
  SAME(tile.shfl_xor(t, 3), t ^ 3);
  SAME(tile.ballot(t % 8 > 5), 0xC0);
  SAME(tile.any(t == 9) + 2 * tile.all(t < 12), t < 8 ? 2 : t < 16 ? 1 : 0);
  SAME(tile.match_any(t % 2), t % 2 == 0 ? 0x55 : 0xAA);
  SAME(cg::tiled_partition<2>(tile).shfl(t, 1), t | 1);
  SAME(cg::reduce(tile, t, cg::plus<int>()), t / 8 * 64 + 28);
  SAME(cg::reduce(tile, t, cg::greater<int>()), t | 7);
  SAME(cg::inclusive_scan(tile, 2), t % 8 * 2 + 2);
  SAME(cg::exclusive_scan(tile, 2), t % 8 * 2);
  const cg::coalesced_group odd_or_even =
      cg::binary_partition(cg::tiled_partition<32>(block), t % 2 == 0);
  SAME(odd_or_even.thread_rank() + 100 * odd_or_even.size(), t % 32 / 2 + 1600);
  SAME(odd_or_even.shfl_down(t, 1), t % 32 < 30 ? t + 2 : t);
  if (t % 4 == 0) SAME(cg::coalesced_threads().size(), 8);

  __shared__ int slots[threads];
  slots[t] = t;
  tile.sync();
  SAME(slots[t ^ 7], t ^ 7);
  cg::sync(block);
  SAME(slots[63 - t], 63 - t);
}

TEST_F(Warps, FormCooperativeGroups) {
  check(groups);
}

}  // namespace
