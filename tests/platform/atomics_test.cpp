// Atomics and fences. These values hold on an H100, which is the reference.
#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include <vector>

#include "cases.hpp"
#include "support/device_buffer.hpp"

namespace {

using Atomics = KernelCases;

// Each call returns what the one before it left.
__global__ void one_after_another(Cases* cases) {
  __shared__ int number;
  __shared__ unsigned count;
  __shared__ unsigned long long wide;
  __shared__ float real;
  __shared__ double precise;
  number = 5;
  EXACT(atomicAdd(&number, 3), 5);
  EXACT(atomicSub(&number, 10), 8);
  EXACT(atomicMin(&number, -7), -2);
  EXACT(atomicMax(&number, 12), -7);
  EXACT(atomicAnd(&number, 6), 12);
  EXACT(atomicOr(&number, 3), 4);
  EXACT(atomicXor(&number, 9), 7);
  EXACT(atomicCAS(&number, 0, 1), 14);
  EXACT(atomicCAS(&number, 14, INT_MAX), 14);
  EXACT(atomicAdd(&number, 1), INT_MAX);
  EXACT(atomicSub(&number, 1), INT_MIN);
  EXACT(atomicExch(&number, 0), INT_MAX);
  count = 1;
  EXACT(atomicInc(&count, 2), 1);
  EXACT(atomicInc(&count, 2), 2);
  EXACT(atomicDec(&count, 9), 0);
  EXACT(atomicDec(&count, 4), 9);
  EXACT(atomicMax(&count, ~0U), 4);
  EXACT(atomicMin(&count, 1U), ~0U);
  wide = 0xFFFFFFFF;
  EXACT(atomicAdd(&wide, 1ULL), 0xFFFFFFFF);
  EXACT(atomicCAS(&wide, 0ULL, 7ULL), 1ULL << 32);
  real = 0.5F;
  EXACT(atomicAdd(&real, 2.0F), 0.5);
  EXACT(atomicExch(&real, 0.0F), 2.5);
  precise = 0.1;
  EXACT(atomicAdd(&precise, 0.2), 0.1);
  EXACT(precise, 0.1 + 0.2);
}

TEST_F(Atomics, ReturnTheOldValue) {
  check(one_after_another);
}

// The first thread waits for the last one of its block, which must be let run.
__global__ void count_and_hand_over(int* data) {
  atomicAdd(data, 1);
  if (blockIdx.x > 0) return;
  if (threadIdx.x == 0) {
    while (atomicAdd(data + 1, 0) == 0) continue;
    __threadfence();
    data[3] = data[2];
  } else if (threadIdx.x == blockDim.x - 1) {
    data[2] = 42;
    __threadfence();
    atomicExch(data + 1, 1);
  }
}

TEST_F(Atomics, CountEveryThreadAndHandDataOver) {
  const DeviceBuffer<int> data{std::vector<int>(4)};
  hipLaunchKernelGGL(count_and_hand_over, 5, 128, 0, nullptr, data.data());
  HIP_CHECK(hipGetLastError());
  EXPECT_EQ(copy_to_host(data.data(), 4), (std::vector<int>{640, 1, 42, 42}));
}

}  // namespace
