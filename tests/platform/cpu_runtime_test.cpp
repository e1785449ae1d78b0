// The cpu platform behaves as a GPU does, and refuses what a GPU refuses.
#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include <vector>

#include "support/device_buffer.hpp"
#include "support/timer.hpp"
#include "support/verify.hpp"

namespace {

template <int tag>
__global__ void nothing() {}

template <int tag = 0>
hipError_t try_launch(dim3 grid, dim3 block, std::size_t bytes = 0) {
  hipLaunchKernelGGL(nothing<tag>, grid, block, bytes, nullptr);
  return hipGetLastError();
}

TEST(CpuRuntime, RefusesGridsAndBlocksBeyondEitherVendorsLimits) {
  EXPECT_EQ(try_launch(1, 1024), hipSuccess);
  EXPECT_EQ(try_launch({1, 65535}, 1), hipSuccess);
  for (const dim3 block : {dim3{1025}, {33, 32}, {1, 1, 65}, {0}}) {
    EXPECT_EQ(try_launch(1, block), hipErrorInvalidValue);
  }
  for (const dim3 grid : {dim3{0}, {1, 65536}, {1, 1, 65536}, {1U << 31}, {1U << 22}}) {
    EXPECT_EQ(try_launch(grid, 1024), hipErrorInvalidValue);
  }
  EXPECT_EQ(hipGetLastError(), hipSuccess);
}

TEST(CpuRuntime, EachComputeCapabilityHasItsOwnLimit) {
  const std::pair<const char*, std::size_t> limits[] = {
      {"sm_60", 48},  {"sm_61", 48}, {"sm_70", 96},  {"sm_75", 64},   {"sm_80", 163}, {"sm_86", 99},
      {"sm_87", 163}, {"sm_89", 99}, {"sm_90", 227}, {"sm_100", 227}, {"sm_120", 99}};
  for (const auto& [name, kib] : limits) {
    EXPECT_EQ(hip_cpu::model_named(name)->opt_in_bytes, kib * 1024) << name;
  }
}

TEST(CpuRuntime, AnUnlistedCapabilityTakesItsNearestLowerRelative) {
  EXPECT_STREQ(hip_cpu::model_named("sm_72")->name, "sm_70");
  EXPECT_STREQ(hip_cpu::model_named("sm_90a")->name, "sm_90");
  EXPECT_STREQ(hip_cpu::model_named("sm_103f")->name, "sm_100");
  EXPECT_STREQ(hip_cpu::model_named("sm_999")->name, "sm_120");
  EXPECT_STREQ(hip_cpu::model_named("sm_35")->name, "sm_60");
  for (const char* name : {"", "sm_", "sm_a", "sm_9x0", "sm_-1", "sm_99999999999", "gfx1"}) {
    EXPECT_EQ(hip_cpu::model_named(name), nullptr) << name;
  }
}

TEST(CpuRuntime, ThePropertiesNameTheModel) {
  hipDeviceProp_t gpu;
  HIP_CHECK(hipGetDeviceProperties(&gpu, 0));
  EXPECT_STREQ(gpu.gcnArchName, "sm_90");
  EXPECT_EQ(gpu.sharedMemPerMultiprocessor, 228U * 1024);
  EXPECT_EQ(gpu.reservedSharedMemPerBlock, 1024U);
}

TEST(CpuRuntime, OptInRaisesOneKernelsLimit) {
  constexpr auto attribute = hipFuncAttributeMaxDynamicSharedMemorySize;
  EXPECT_EQ(try_launch<1>(1, 1, 49152), hipSuccess);
  EXPECT_EQ(try_launch<1>(1, 1, 49153), hipErrorInvalidValue);
  EXPECT_EQ(hipFuncSetAttribute(nothing<1>, attribute, 232449), hipErrorInvalidValue);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidValue);
  EXPECT_EQ(hipFuncSetAttribute(nothing<1>, attribute, 232448), hipSuccess);
  EXPECT_EQ(try_launch<1>(1, 1, 232448), hipSuccess);
  EXPECT_EQ(try_launch<1>(1, 1, 232449), hipErrorInvalidValue);
  EXPECT_EQ(try_launch<2>(1, 1, 49153), hipErrorInvalidValue);
}

__global__ void reverse_each_block(int* out) {
  HIP_DYNAMIC_SHARED(int, slots)
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  slots[thread] = static_cast<int>(block * threads + thread);
  __syncthreads();
  out[block * threads + thread] = slots[threads - 1 - thread];
}

TEST(CpuRuntime, BarriersHoldInThreeDimensions) {
  const Shape shape{12, 24};
  const OutputBuffer<int> out(shape.elements());
  hipLaunchKernelGGL(reverse_each_block, dim3(2, 3, 2), dim3(4, 3, 2), 24 * sizeof(int), nullptr,
                     out.data());
  const auto expected = [](auto block, auto thread) {
    return static_cast<int>(block * 24 + 23 - thread);
  };
  EXPECT_EQ(verify(out.data(), shape, out.guards_intact(), expected).faults(), "");
}

__device__ unsigned active_in_a_helper() {
  return static_cast<unsigned>(__activemask());
}
__global__ void ask_under_a_branch(unsigned* out) {
  const unsigned t = threadIdx.x;
  if (t == 0) out[96] = 1;
  out[64 + t] = static_cast<unsigned>(__activemask());
  if (t == 0) out[97] = 1;
  if (t < 4) out[t] = active_in_a_helper();
  out[32 + t] = active_in_a_helper();
}

TEST(CpuRuntime, AHelperUnderABranchSeesThatBranchsLanes) {
  const DeviceBuffer<unsigned> out(98);
  hipLaunchKernelGGL(ask_under_a_branch, 1, 32, 0, nullptr, out.data());
  EXPECT_EQ(out.data()[0], 0xFU);
  EXPECT_EQ(out.data()[64], 0xFFFFFFFFU);
}

TEST(CpuRuntime, RefusesCopiesBeyondAnAllocation) {
  const DeviceBuffer<char> device(8);
  char host[9] = {};
  void* too_large = nullptr;
  void* volatile not_allocated = host;  // volatile, or g++ warns of a free that never happens.
  EXPECT_EQ(hipFree(not_allocated), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpy(device.data(), host, 9, hipMemcpyHostToDevice), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpy(device.data(), host, 8, hipMemcpyDeviceToHost), hipErrorInvalidValue);
  EXPECT_EQ(hipMemset(device.data() + 1, 0, 8), hipErrorInvalidValue);

  EXPECT_EQ(hipMalloc(&too_large, std::size_t{1} << 60), hipErrorOutOfMemory);
  EXPECT_EQ(hipGetLastError(), hipErrorOutOfMemory);
}

TEST(CpuRuntime, StreamsEventsAndAsyncCalls) {
  const DeviceBuffer<uchar2> device(1);
  const Event start;
  const Event end;
  hipStream_t stream = nullptr;
  uchar2 host = make_uchar2(0, 0);
  HIP_CHECK(hipStreamCreate(&stream));
  start.record();
  HIP_CHECK(hipMemsetAsync(device.data(), 7, sizeof host, stream));
  HIP_CHECK(hipMemcpyAsync(&host, device.data(), sizeof host, hipMemcpyDeviceToHost, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
  end.record();
  HIP_CHECK(hipStreamDestroy(stream));
  EXPECT_EQ(min(host.x, 9) + max(host.y, 9), 16);
  EXPECT_GE(end.seconds_since(start), 0);
}

}  // namespace
