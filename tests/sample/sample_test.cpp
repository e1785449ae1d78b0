// The sample's kernel, and proof that its verifier fails when it should.
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "on_device.hpp"

#define main sample_main  // The tests have a main of their own.
#include "main.cpp"       // NOLINT(bugprone-suspicious-include): the sample is one file
#undef main

namespace {

class Sample : public OnDevice {
 protected:
  void expect_exact(Shape shape, int side) {
    EXPECT_EQ(run_sample(device, shape, side), 0) << shape.text() << ", tile " << side;
  }
};

TEST_F(Sample, EdgesAndEmptyShapes) {
  for (const Shape shape : {Shape{100, 200},
                            {18, 18},
                            {31, 33},
                            {33, 33},
                            {1, 1},
                            {1, 1000},
                            {1000, 1},
                            {0, 5},
                            {5, 0},
                            {0, 0}}) {
    for (const int side : {1, 16, 32, 64}) expect_exact(shape, side);
  }
}

TEST_F(Sample, EveryTileThatFitsWorksAndTheRestAreRefused) {
  for (int side = 1; side <= largest_tile_side; ++side) {
    const Shape shape{static_cast<std::size_t>(side + 3), static_cast<std::size_t>(2 * side - 1)};
    if (sizeof(float) * side * (side | 1) <= shared_memory_limit(device)) {
      expect_exact(shape, side);
    } else {
      EXPECT_THROW(expect_exact(shape, side), DoesNotFit);
    }
  }
}

TEST_F(Sample, MoreThan65535PatchesDown) {
  expect_exact({1048561, 4}, 16);
}
TEST_F(Sample, MoreThan65535PatchesAcross) {
  expect_exact({4, 1048561}, 16);
}

TEST_F(Sample, RefusalGivesBytesAskedAndAllowed) {
  try {
    allow_shared_bytes(device, transpose_kernel, 300000);
    FAIL() << "300000 bytes were allowed";
  } catch (const DoesNotFit& error) {
    EXPECT_EQ(error.what(),
              "the launch needs 300000 bytes of shared memory, and this device allows " +
                  std::to_string(shared_memory_limit(device)) +
                  ". Choose a smaller tile or shape.");
  }
}

TEST_F(Sample, WrongArchitectureNamesTheMakeLine) {
  for (const hipError_t status : {hipErrorNoBinaryForGpu, hipErrorInvalidDeviceFunction,
                                  hipErrorInvalidImage, hipErrorInvalidKernelFile}) {
    EXPECT_NE(remedy_for(status).find("make ARCH=" + device.architecture()), std::string::npos);
    EXPECT_THROW(HIP_CHECK(status), std::runtime_error);
  }
}

// Each element is its own index's low bits, so that the host holds nothing.
__global__ void number_elements(float* in, size_t count) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) in[i] = static_cast<float>(i % 16777213);
}

__global__ void flag_wrong(int* wrong, const float* out, size_t rows, size_t cols) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= rows * cols) return;
  if (out[i] != static_cast<float>((i % rows * cols + i / rows) % 16777213)) *wrong = 1;
}

using HugeSample = OnGpu;

TEST_F(HugeSample, MoreThanTwoToThe31Elements) {
  const Shape shape{46341, 46343};
  size_t free = 0;
  size_t total = 0;
  HIP_CHECK(hipMemGetInfo(&free, &total));
  if (free / 3 < shape.elements() * sizeof(float)) GTEST_SKIP() << "needs 26 GB on the device";
  const DeviceBuffer<float> d_in(shape.elements());
  const OutputBuffer<float> d_out(shape.elements());
  const DeviceBuffer<int> d_wrong(std::vector<int>{0});
  const auto blocks = static_cast<unsigned>(shape.elements() / 256 + 1);
  hipLaunchKernelGGL(number_elements, blocks, 256, 0, nullptr, d_in.data(), shape.elements());
  hipLaunchKernelGGL(transpose_kernel, grid_of_patches(shape, 64, 64), dim3(64, block_rows),
                     sizeof(float) * 64 * 65, nullptr, d_out.data(), d_in.data(), shape.rows,
                     shape.cols, 64, 65);
  hipLaunchKernelGGL(flag_wrong, blocks, 256, 0, nullptr, d_wrong.data(), d_out.data(), shape.rows,
                     shape.cols);
  HIP_CHECK(hipGetLastError());
  EXPECT_EQ(copy_to_host(d_wrong.data(), 1)[0], 0);
  EXPECT_TRUE(d_out.guards_intact());
}

Device device_named(const char* architecture, int l2_mebibytes) {
  Device device;
  std::snprintf(device.properties.gcnArchName, sizeof device.properties.gcnArchName, "%s",
                architecture);
  device.properties.l2CacheSize = l2_mebibytes << 20;
  return device;
}

TEST(DeviceFacts, TheCacheIncludesTheInfinityCache) {
  EXPECT_EQ(device_named("gfx942:sramecc+:xnack-", 4).cache_bytes() >> 20, 256U);
  EXPECT_EQ(device_named("gfx942", 4).side_beyond_cache(), 16384U);
  EXPECT_EQ(device_named("gfx1100", 6).cache_bytes() >> 20, 128U);
  EXPECT_EQ(device_named("gfx90a", 8).cache_bytes() >> 20, 8U);
  EXPECT_EQ(device_named("sm_90", 50).side_beyond_cache(), 8192U);
}

TEST(DeviceFacts, AnEmptyArchitectureNameMeansNvidia) {
  Device device = device_named("", 50);
  device.properties.major = 9;
  device.properties.minor = 0;
  EXPECT_EQ(device.platform(), "nvidia");
  EXPECT_EQ(device.architecture(), "sm_90");
}

using Verifier = OnDevice;

TEST_F(Verifier, StaleOutputFails) {
  const Shape shape{5, 7};
  const std::vector<float> h_in = numbered_matrix(shape);
  const DeviceBuffer<float> d_in(h_in);
  const OutputBuffer<float> d_out(shape.elements());
  const auto wrong = [&] {
    return verify_transpose(copy_to_host(d_out.data(), 35).data(), h_in.data(), shape, true).wrong;
  };
  EXPECT_EQ(wrong(), 35U);
  hipLaunchKernelGGL(transpose_kernel, 1, dim3(8, block_rows), sizeof(float) * 8 * 9, nullptr,
                     d_out.data(), d_in.data(), shape.rows, shape.cols, 8, 9);
  EXPECT_EQ(wrong(), 0U);
  d_out.poison();
  EXPECT_EQ(wrong(), 35U);
}

TEST_F(Verifier, AWriteBeyondEitherEndFails) {
  for (const int index : {-1, 10}) {
    const OutputBuffer<char> d_out(10);
    EXPECT_TRUE(d_out.guards_intact());
    HIP_CHECK(hipMemset(d_out.data() + index, 0, 1));
    EXPECT_EQ(verify_transpose<char>(nullptr, nullptr, {0, 0}, d_out.guards_intact()).report(), 1);
  }
}

TEST(Verdict, ComparesBits) {
  const std::vector<float> in{0, 1};
  const std::vector<float> nans{NAN, NAN};
  const std::vector<float> negative_zero{-0.0F, 1};
  EXPECT_EQ(verify_transpose(nans.data(), in.data(), {1, 2}, true).wrong, 2U);
  EXPECT_EQ(verify_transpose(negative_zero.data(), in.data(), {1, 2}, true).wrong, 1U);
  EXPECT_TRUE(verify_transpose(nans.data(), nans.data(), {1, 2}, true).passed());
}

TEST(Verdict, NeighboursSwappedBeyondTwoToThe24Fail) {
  const Shape shape{(1 << 24) + 8, 1};
  const std::vector<float> in = numbered_matrix(shape);
  std::vector<float> out = in;
  std::swap(out[1 << 24], out[(1 << 24) + 1]);
  EXPECT_EQ(verify_transpose(out.data(), in.data(), shape, true).wrong, 2U);
}

TEST(Verdict, Exactly256WrongElementsExitWith1) {
  const std::vector<float> in(256, 1);
  const std::vector<float> out(256, 2);
  const Verdict verdict = verify_transpose(out.data(), in.data(), {16, 16}, true);
  EXPECT_EQ(verdict.wrong, 256U);
  EXPECT_EQ(verdict.report(), 1);
}

TEST(Verdict, ShowsTheFirstMismatchesInReadingOrder) {
  std::vector<int> out(200);
  for (const int index : {100, 101, 102, 103, 104, 105, 99}) out[index] = 7;
  const Verdict verdict = verify(out.data(), {2, 100}, true, [](auto, auto) { return 0; });
  EXPECT_EQ(verdict.first_mismatches.size(), 5U);
  EXPECT_EQ(verdict.first_mismatches.begin()->second, "output row 0, column 99: got 7, expected 0");
}

}  // namespace
