// Symbols, and pitched, pinned and managed memory, alike on the cpu platform and on a GPU.
#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include <array>
#include <memory>
#include <numeric>

#include "on_device.hpp"
#include "support/device_buffer.hpp"

__constant__ int factors[4];
__device__ int products[4];

namespace {

using Memory = OnDevice;
using Owner = std::unique_ptr<void, hipError_t (*)(void*)>;

__global__ void multiply(const int* in) {
  products[threadIdx.x] = factors[threadIdx.x] * in[threadIdx.x];
}

TEST_F(Memory, SymbolsAreCopiedWithinTheirBounds) {
  const DeviceBuffer<int> in(std::vector<int>{1, 2, 3, 4});
  std::array<int, 4> host{5, 6, 7, 8};
  HIP_CHECK(hipMemcpyToSymbol(HIP_SYMBOL(factors), host.data(), 16));
  HIP_CHECK(hipMemcpyToSymbol(HIP_SYMBOL(factors), host.data(), 4, 12));
  hipLaunchKernelGGL(multiply, 1, 4, 0, nullptr, in.data());
  HIP_CHECK(hipMemcpyFromSymbol(host.data(), HIP_SYMBOL(products), 16));
  EXPECT_EQ(host, (std::array{5, 12, 21, 20}));

  void* address = nullptr;
  std::size_t bytes = 0;
  HIP_CHECK(hipGetSymbolAddress(&address, HIP_SYMBOL(products)));
  HIP_CHECK(hipGetSymbolSize(&bytes, HIP_SYMBOL(products)));
  EXPECT_EQ(bytes, 16U);
  EXPECT_EQ(copy_to_host(static_cast<int*>(address), 2)[1], 12);
  EXPECT_EQ(hipMemcpyToSymbol(HIP_SYMBOL(factors), host.data(), 8, 12), hipErrorInvalidValue);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidValue);
}

TEST_F(Memory, PitchedRowsAndSlices) {
  std::array<char, 12> host{};
  std::iota(host.begin(), host.end(), 'a');
  hipPitchedPtr box{};
  hipMemcpy3DParms copy{};
  copy.extent = make_hipExtent(3, 2, 2);
  HIP_CHECK(hipMalloc3D(&box, copy.extent));
  const Owner owner(box.ptr, hipFree);
  copy.srcPtr = make_hipPitchedPtr(host.data(), 3, 3, 2);
  copy.dstPtr = box;
  copy.kind = hipMemcpyHostToDevice;
  HIP_CHECK(hipMemcpy3D(&copy));
  HIP_CHECK(hipMemset2D(box.ptr, box.pitch, '-', 1, 3));
  HIP_CHECK(hipMemcpy2D(host.data(), 3, box.ptr, box.pitch, 3, 4, hipMemcpyDeviceToHost));
  EXPECT_GT(box.pitch, 3U);
  EXPECT_EQ(std::string(host.begin(), host.end()), "-bc-ef-hijkl");
}

__global__ void add(int* sum, const int* in) {
  atomicAdd(sum, in[threadIdx.x]);
}

TEST_F(Memory, KernelsReachManagedAndMappedMemory) {
  int* sum = nullptr;
  int* pinned = nullptr;
  void* mapped = nullptr;
  HIP_CHECK(hipMallocManaged(&sum, sizeof *sum));
  const Owner managed_owner(sum, hipFree);
  HIP_CHECK(hipHostMalloc(&pinned, 4 * sizeof *pinned, hipHostMallocMapped));
  const Owner pinned_owner(pinned, hipHostFree);
  HIP_CHECK(hipHostGetDevicePointer(&mapped, pinned, 0));
  std::iota(pinned, pinned + 4, 1);
  *sum = 100;
  hipLaunchKernelGGL(add, 1, 4, 0, nullptr, sum, static_cast<int*>(mapped));
  HIP_CHECK(hipDeviceSynchronize());
  EXPECT_EQ(*sum, 110);
}

TEST_F(Memory, SharedBytesLimitOccupancy) {
  int few = 0;
  int many = 0;
  HIP_CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&few, add, 64, 40000));
  HIP_CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&many, add, 64, 0));
  EXPECT_GT(few, 0);
  EXPECT_LT(few, many);
}

}  // namespace
