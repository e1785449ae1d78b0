// The sample's kernel, and proof that its verifier fails when it should.
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "on_device.hpp"
#include "support/device_buffer.hpp"
#include "support/kernel.hpp"
#include "support/verify.hpp"

namespace {

class Sample : public OnDevice {
 protected:
  void expect_exact(Shape shape, int side) {
    const std::vector<float> h_in = numbered_matrix(shape);
    const DeviceBuffer<float> d_in(h_in);
    const OutputBuffer<float> d_out(shape.elements());
    launch_transpose(device, d_out.data(), d_in.data(), shape, padded_tile(side));
    const std::vector<float> h_out = copy_to_host(d_out.data(), shape.elements());
    EXPECT_EQ(verify_transpose(h_out.data(), h_in.data(), shape, d_out.guards_intact()).faults(),
              "")
        << shape.text() << ", tile " << side;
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
    if (padded_tile(side).bytes() <= shared_memory_limit(device)) {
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
  const std::string line = std::string("make ARCH=") + device.properties.gcnArchName;
  EXPECT_NE(remedy_for(hipErrorNoBinaryForGpu).find(line), std::string::npos);
  EXPECT_THROW(HIP_CHECK(hipErrorNoBinaryForGpu), std::runtime_error);
}

TEST(TileLayout, BytesCountThePadding) {
  EXPECT_EQ(padded_tile(128).bytes(), 66048U);
  EXPECT_EQ(padded_tile(33).bytes(), 33U * 33 * 4);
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
  launch_transpose(device, d_out.data(), d_in.data(), shape, padded_tile(4));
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
