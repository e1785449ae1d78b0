// The library's results.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <set>
#include <typeindex>

#include "on_device.hpp"
#include "random_trials.hpp"
#include "trial.hpp"

namespace {

namespace detail = dynamic_shared::detail;

struct alignas(16) Wide {
  double parts[2];
};

using Pixel = Packed<std::uint8_t, 3>;
using Long = Packed<std::uint16_t, 601>;

class Library : public OnDevice {
 protected:
  // Returns how many different kernels ran.
  template <typename T, typename Next>
  std::size_t expect_exact(int trials, Next next) {
    RandomTrials random(sizeof(T), 250000);
    std::set<std::type_index> plans;
    for (int i = 0; i < (device.is_gpu() ? 4 : 1) * trials && !HasFailure(); ++i) {
      const TrialResult result = run_trial<T>(next(random));
      EXPECT_EQ(result.fault, "");
      plans.insert(result.plan);
    }
    return plans.size();
  }

  template <typename T>
  std::size_t expect_exact(int trials, Function function) {
    return expect_exact<T>(trials, [=](RandomTrials& random) { return random.next(function); });
  }
};

template <typename T>
class Element : public Library {};

using Elements = testing::Types<std::byte, std::uint16_t, float, double, Wide, Pixel,
                                Packed<std::uint16_t, 3>, Packed<float, 4>, Packed<double, 5>>;
TYPED_TEST_SUITE(Element, Elements, );

// Only an element that is one unit can take `squares`, and only a byte `turn`.
template <typename T>
constexpr std::size_t kernels_for_one_matrix = sizeof(T) == 1        ? 4
                                               : 16 % sizeof(T) == 0 ? 3
                                                                     : 2;

// `stack`, and for small units `bundle` too.
template <typename T>
constexpr std::size_t kernels_for_batches = sizeof(T) % 4 == 0 ? 1 : 2;

TYPED_TEST(Element, RandomMatrices) {
  EXPECT_EQ(this->template expect_exact<TypeParam>(60, Function::transpose),
            kernels_for_one_matrix<TypeParam>);
}

TYPED_TEST(Element, RandomBatches) {
  EXPECT_EQ(this->template expect_exact<TypeParam>(120, Function::transpose_batched),
            kernels_for_one_matrix<TypeParam> + kernels_for_batches<TypeParam>);
}

TYPED_TEST(Element, RandomColumnRanges) {
  this->template expect_exact<TypeParam>(
      30, [](RandomTrials& random) { return random.column_ranges(alignof(TypeParam)); });
}

TYPED_TEST(Element, RandomSquaresInPlace) {
  this->template expect_exact<TypeParam>(30, Function::transpose_in_place);
}

TYPED_TEST(Element, ShapesThatBrokeOtherTransposes) {
  const std::pair<int, int> shapes[] = {{462, 1024}, {100, 200}, {18, 18},  {31, 33},
                                        {33, 33},    {1, 1},     {1, 1000}, {1000, 1}};
  for (const auto& [rows, cols] : shapes) {
    EXPECT_EQ(run_trial<TypeParam>(dense_trial(Function::transpose, 1, rows, cols)).fault, "");
  }
}

TEST_F(Library, RandomSwapsOfAxes) {
  EXPECT_EQ(expect_exact<std::byte>(400, Function::swap_axes), 7U);
}

TEST_F(Library, RandomLongElements) {
  expect_exact<Long>(30, Function::transpose_batched);
  expect_exact<Long>(30, Function::transpose_in_place);
  expect_exact<Packed<char, 1027>>(60, Function::transpose_batched);
  expect_exact<Packed<char, 1027>>(10, Function::transpose_in_place);
  const Trial trial = dense_trial(Function::transpose_in_place, 1, 5, 5);
  using Longer = Packed<char, 70001>;  // Than any tile.
  EXPECT_EQ(run_trial<Longer>(trial).fault, "");
}

TEST_F(Library, LongAndNarrow) {
  EXPECT_EQ(run_trial<float>(dense_trial(Function::transpose, 1, 1048561, 4)).fault, "");
  EXPECT_EQ(run_trial<float>(dense_trial(Function::transpose, 1, 4, 1048561)).fault, "");
}

TEST_F(Library, MoreThan65535Matrices) {
  EXPECT_EQ(run_trial<float>(dense_trial(Function::transpose_batched, 70000, 5, 5)).fault, "");
}

TEST_F(Library, SquaresCutShortInsideAlignedRows) {
  Trial trial = dense_trial(Function::transpose, 1, 100, 68);
  trial.in.ld = trial.out.ld = 128;
  const TrialResult result = run_trial<float>(trial);
  EXPECT_EQ(result.plan, typeid(detail::SquaresPlan));
  EXPECT_EQ(result.fault, "");
}

// Each width leaves the last patch another number of bytes, and each height the last word.
TEST_F(Library, TurnedBytesAtEveryAlignment) {
  for (std::size_t i = 0; i < 128; ++i) {
    Trial trial = dense_trial(Function::transpose_batched, 2, 200 + i % 4, 97 + i / 4 % 8);
    trial.in.offset = i / 32;
    trial.in.stride += i % 3;
    trial.out.offset = i % 19;
    const TrialResult result = run_trial<std::byte>(trial);
    EXPECT_EQ(result.plan, typeid(detail::TurnPlan));
    EXPECT_EQ(result.fault, "");
  }
}

// The batch ends in each of a block's four stacks, and at last in a second group of blocks.
template <typename T>
void expect_exact_bundles(std::size_t rows, std::size_t cols) {
  for (std::size_t batch = 2; batch * rows * cols * sizeof(T) < 400000; batch += batch / 4 + 1) {
    Trial trial = dense_trial(Function::transpose_batched, batch, rows, cols);
    trial.in.offset = batch % 17;
    trial.out.offset = batch % 33;
    const TrialResult result = run_trial<T>(trial);
    EXPECT_EQ(result.plan, typeid(detail::BundlePlan));
    EXPECT_EQ(result.fault, "");
  }
}

TEST_F(Library, BundlesOfEveryLength) {
  expect_exact_bundles<std::byte>(3, 5);
  expect_exact_bundles<std::byte>(37, 29);
  expect_exact_bundles<std::uint16_t>(7, 9);
  expect_exact_bundles<Pixel>(5, 7);
}

// Returns how many of the heights leave nothing but halo for the last tile.
template <typename T>
int expect_exact_at_heights(std::size_t lowest, std::size_t highest, std::size_t cols = 70) {
  int only_halo = 0;
  for (std::size_t rows = lowest; rows <= highest; ++rows) {
    Trial trial = dense_trial(Function::transpose, 1, rows, cols);
    trial.out = {rows + 1, 0, 3};
    const TrialResult result = run_trial<T>(trial);
    EXPECT_EQ(result.fault, "");
    only_halo += result.last_tile_is_only_halo ? 1 : 0;
  }
  return only_halo;
}

// The output rows that do not reach into that tile must write nothing there.
TEST_F(Library, EveryHeightAroundATileEdge) {
  EXPECT_GT(expect_exact_at_heights<std::byte>(160, 196), 0);
  EXPECT_GT(expect_exact_at_heights<std::byte>(256, 292, 128), 0);
  EXPECT_GT(expect_exact_at_heights<float>(96, 132), 0);
  EXPECT_GT(expect_exact_at_heights<Pixel>(96, 132), 0);
}

}  // namespace
