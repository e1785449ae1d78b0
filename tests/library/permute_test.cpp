// permute: its results, its plans and what it refuses.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "on_device.hpp"
#include "permute_trial.hpp"
#include "support/verify.hpp"

namespace {

using dynamic_shared::permute;

class Permute : public OnDevice {
 protected:
  template <typename T>
  void expect_exact(const PermuteTrial& trial) {
    EXPECT_EQ(run_trial<T>(trial, paths), "");
  }

  template <typename T>
  void expect_random_exact(int trials) {
    std::mt19937 random(sizeof(T));
    for (int i = 0; i < trials && !HasFailure(); ++i) {
      expect_exact<T>(random_permutation(random, 400000 / sizeof(T)));
    }
  }

  Paths paths;
};

template <typename T>
class Permuting : public Permute {};

using PermutedTypes = testing::Types<std::byte, std::uint16_t, float, double,
                                     Packed<std::uint8_t, 3>, Packed<float, 4>>;
TYPED_TEST_SUITE(Permuting, PermutedTypes, );

TYPED_TEST(Permuting, RandomAxes) {
  this->template expect_random_exact<TypeParam>(200);
  EXPECT_GT(this->paths.rarest(), 0);
}

TEST_F(Permute, ElementsLongerThanATile) {
  expect_exact<Packed<char, 70001>>({{2, 3, 2, 2}, {3, 1, 0, 2}});
  expect_exact<float>({{2, 3, 2, 2, 20001}, {1, 3, 0, 2, 4}, 1, 2});
}

TEST_F(Permute, EveryOrderOfFiveAxes) {
  PermuteTrial trial{{3, 17, 2, 9, 5}, {0, 1, 2, 3, 4}};
  do {
    expect_exact<float>(trial);
  } while (std::next_permutation(trial.axes.begin(), trial.axes.end()));
}

TEST_F(Permute, AVolumeReversed) {
  expect_exact<float>({{41, 43, 37}, {2, 1, 0}});
  expect_exact<std::byte>({{701, 3, 593}, {2, 1, 0}});
}

TEST_F(Permute, BytesTurnedAtEveryAlignment) {
  for (std::size_t i = 0; i < 32; ++i) {
    expect_exact<std::byte>({{67 + i % 4, 2, 17, 193 + i / 4}, {1, 3, 2, 0}, i % 5, i, true});
  }
  EXPECT_EQ(paths.turned_if_bytes, 32);
}

TEST_F(Permute, ImagePatches) {
  expect_exact<std::uint16_t>({{2, 3, 14, 16, 14, 16}, {0, 2, 4, 1, 3, 5}});
}

TEST_F(Permute, ManyAxesOfLengthTwoReversed) {
  const int rank = device.is_gpu() ? 25 : 20;  // The emulator takes too long for more.
  PermuteTrial trial{std::vector<std::size_t>(rank, 2), std::vector<int>(rank)};
  std::iota(trial.axes.rbegin(), trial.axes.rend(), 0);
  expect_exact<float>(trial);
}

TEST_F(Permute, NoAxesOneAxisAndTheIdentityAreCopies) {
  expect_exact<double>({{}, {}});
  expect_exact<std::byte>({{1}, {0}});
  expect_exact<std::byte>({{70001}, {0}, 1, 2});
  expect_exact<float>({{5, 6, 7}, {0, 1, 2}});
  expect_exact<float>({{1, 9, 1, 4}, {2, 1, 3, 0}});
}

// The values are those of numpy.arange(12).reshape(2, 3, 2).transpose(2, 0, 1).
TEST_F(Permute, AxesMeanWhatTheyDoInNumPy) {
  const DeviceBuffer<float> in(numbered_matrix({1, 12}));
  const DeviceBuffer<float> out(12);
  ASSERT_EQ(permute(out.data(), in.data(), {2, 3, 2}, {2, 0, 1}), hipSuccess);
  EXPECT_EQ(copy_to_host(out.data(), 12),
            (std::vector<float>{0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11}));
}

TEST_F(Permute, ALengthOfZeroSucceedsEvenWithNullPointers) {
  EXPECT_EQ(permute<float>(nullptr, nullptr, {3, 0, 4}, {2, 1, 0}), hipSuccess);
  EXPECT_EQ(permute<float>(nullptr, nullptr, {SIZE_MAX, SIZE_MAX, 0}, {2, 1, 0}), hipSuccess);
}

TEST_F(Permute, BadArgumentsAreRefusedWithNothingWritten) {
  const std::vector<float> before = numbered_matrix({1, 100});
  const DeviceBuffer<float> memory(before);
  float* const in = memory.data();
  float* const out = in + 50;
  constexpr std::size_t huge = std::size_t{1} << 32;
  const std::vector<std::size_t> ones(33, 1);
  std::vector<int> axes(33);
  std::iota(axes.begin(), axes.end(), 0);
  const std::vector<hipError_t> results{
      permute(out, in, {2, 3, 4}, {0, 1, 1}),
      permute(out, in, {2, 3, 4}, {0, 1, 3}),
      permute(out, in, {2, 3, 4}, {0, 1, -1}),
      permute(out, in, {2, 0, 4}, {0, 1, 1}),
      permute(out, in, {2, 3, 4}, {1, 0}),
      permute(out, in, {2, 3}, {1, 0, 2}),
      permute(out, in, 33, ones.data(), axes.data()),
      permute(out, in, -1, ones.data(), axes.data()),
      permute(out, in, 2, nullptr, axes.data()),
      permute(out, in, 2, ones.data(), nullptr),
      permute(out, in, {huge, huge}, {1, 0}),
      permute(out, in, {huge, 2, huge, 2}, {1, 3, 0, 2}),
      permute(out, in, {SIZE_MAX / 4 + 2}, {0}),
      permute<float>(nullptr, in, {2, 3, 2, 2}, {1, 3, 0, 2}),
      permute<float>(out, nullptr, {2, 3, 2, 2}, {1, 3, 0, 2}),
      permute(reinterpret_cast<float*>(reinterpret_cast<char*>(out) + 1), in, {2, 3}, {1, 0}),
      permute(in, in, {2, 3}, {0, 1}),
      permute(in + 23, in, {2, 3, 2, 2}, {1, 3, 0, 2}),
      permute(in, in + 23, {2, 3, 2, 2}, {1, 3, 0, 2})};
  EXPECT_EQ(results, std::vector<hipError_t>(results.size(), hipErrorInvalidValue));
  EXPECT_EQ(copy_to_host(in, 100), before);
  EXPECT_EQ(permute(out, in, 32, ones.data(), axes.data()), hipSuccess);
}

// The example that docs/library.md works through.
TEST(PermutePlans, AxesGetTheRolesThatTheDocsGiveThem) {
  alignas(256) static float memory[1];
  const PermuteTrial trial{{500, 20, 30, 10, 6, 7, 3}, {0, 4, 5, 3, 2, 1, 6}};
  with_lookup(trial, memory, memory, [](const auto& /*arrays*/, const auto& launch) {
    const dynamic_shared::detail::LookupPlan& plan = launch.plan;
    EXPECT_EQ(
        (std::vector<std::int64_t>{plan.box.in.length, plan.box.rows, plan.box.cols,
                                   plan.box.batch.count, plan.tiling.height, plan.tiling.width}),
        (std::vector<std::int64_t>{3, 600, 420, 500, 120, 20}));
  });
}

// Planning touches no memory, so this reaches far more cases, and far larger ones.
TEST(PermutePlans, EveryPlanFitsABlock) {
  namespace detail = dynamic_shared::detail;
  std::mt19937 random(1);
  alignas(256) static std::byte memory[40];
  for (int i = 0; i < 200000; ++i) {
    const PermuteTrial trial = random_permutation(random, std::size_t{1} << (10 + i % 29));
    const auto fits = [](const auto& arrays, const auto& launch) {
      const unsigned most = detail::lookup_threads<std::decay_t<decltype(*arrays.out.data)>>;
      return launch.block.x <= most && launch.shared_bytes <= 48 * 1024 &&
             std::int64_t{launch.grid.x} * launch.grid.y <= INT32_MAX;
    };
    ASSERT_TRUE(with_lookup(trial, memory + trial.out_offset, memory + trial.in_offset, fits))
        << trial.text();
  }
}

}  // namespace
