// The library's results.
#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <set>

#include "on_device.hpp"
#include "trial.hpp"

namespace {

using dynamic_shared::detail::Kernel;

template <typename T>
class Element : public OnDevice {};

using Elements =
    testing::Types<std::uint8_t, std::uint16_t, float, double, Wide, Packed<char, 2>,
                   Packed<char, 16>, Packed<std::int16_t, 4>, Packed<float, 2>, Packed<double, 2>>;
TYPED_TEST_SUITE(Element, Elements, );

TYPED_TEST(Element, RandomShapesPitchesAndOffsets) {
  std::mt19937 random(sizeof(TypeParam) * 100 + alignof(TypeParam));
  std::set<Kernel> reached;
  const int trials = this->device.is_gpu() ? 400 : 120;
  for (int i = 0; i < trials; ++i) {
    const Trial trial = random_trial(random, sizeof(TypeParam), 400000 / sizeof(TypeParam));
    const TrialResult result = run_trial<TypeParam>(trial);
    ASSERT_EQ(result.faults, "") << trial.text();
    reached.insert(result.kernel);
  }
  EXPECT_EQ(reached.size(), kernels_for<TypeParam>);
}

TYPED_TEST(Element, ShapesThatBrokeOtherTransposes) {
  for (const Shape shape :
       {Shape{462, 1024}, {100, 200}, {18, 18}, {31, 33}, {33, 33}, {1, 1}, {1, 1000}, {1000, 1}}) {
    EXPECT_EQ(run_trial<TypeParam>({shape, 0, 0, 0, 0, 512}).faults, "") << shape.text();
  }
  EXPECT_EQ(run_trial<TypeParam>({{64, 64}, 0, 0, 1, 0}).faults, "");
  EXPECT_EQ(run_trial<TypeParam>({{64, 64}, 0, 0, 0, 1}).faults, "");
}

// Planning touches no memory, so this reaches far more shapes, and far larger ones.
TYPED_TEST(Element, EveryPlanFitsABlock) {
  namespace detail = dynamic_shared::detail;
  std::mt19937 random(1);
  const auto side = [&] { return 1 + random() % (std::size_t{1} << random() % 24); };
  const auto sometimes = [&] { return random() % 2 * (random() % 4 << random() % 8); };
  alignas(256) static char memory[385 * 16];
  const auto pointer = [&] {
    return reinterpret_cast<TypeParam*>(memory + sometimes() * alignof(TypeParam));
  };
  for (int i = 0; i < 300000; ++i) {
    const Shape shape{side(), side()};
    auto* const out = pointer();
    const auto job = detail::job_for<alignof(TypeParam)>(
        out, shape.rows + sometimes(), pointer(), shape.cols + sometimes(), shape.rows, shape.cols);
    const auto fits = [](const auto& plan) {
      return plan.loads.threads <= 1024 && plan.shared_bytes <= 49152;
    };
    const bool scatters = detail::choose(job) == Kernel::scatter;
    ASSERT_TRUE(scatters ? fits(detail::plan_scatter(job)) : fits(detail::plan_gather(job)))
        << shape.text() << ", pitches " << job.in_ld << " " << job.out_ld;
  }
}

using Library = OnDevice;

TEST_F(Library, LongAndNarrow) {
  EXPECT_EQ(run_trial<float>({{1048561, 4}}).faults, "");
  EXPECT_EQ(run_trial<float>({{4, 1048561}}).faults, "");
}

TEST_F(Library, SquaresCutShortInsideAlignedRows) {
  const TrialResult result = run_trial<float>({{100, 68}, 60, 28, 0, 0, 512});
  EXPECT_EQ(result.kernel, Kernel::squares);
  EXPECT_EQ(result.faults, "");
}

// A budget of one byte makes the smallest tiles.
TEST_F(Library, MoreThan65535Tiles) {
  EXPECT_EQ(run_trial<Wide>({{1, 65537}, 0, 0, 0, 0, 512, 1}).faults, "");
  EXPECT_EQ(run_trial<Wide>({{131075, 1}, 0, 0, 0, 0, 512, 1}).faults, "");
}

// The last tile holds only halo, and the rows that do not reach into it must write nothing.
TEST_F(Library, EveryHeightAroundATileEdge) {
  for (std::size_t rows = 96; rows <= 132; ++rows) {
    EXPECT_EQ(run_trial<std::uint8_t>({{rows, 70}, 0, 1, 0, 3, 512}).faults, "") << rows;
    EXPECT_EQ(run_trial<float>({{rows, 515}, 0, 1, 0, 3, 512}).faults, "") << rows;
  }
}

}  // namespace
