// What the library works out on the host. It touches no memory, so these reach far more cases.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <set>

#include "trial.hpp"

namespace {

namespace detail = dynamic_shared::detail;

// The tightest of the other kernels' launch bounds.
constexpr int least_bound = std::min(
    {detail::stack_threads, detail::gather_threads<float>, detail::scatter_threads<false>});

TEST(Planning, EveryPlanFitsABlock) {
  std::mt19937 random(1);
  const auto size = [&](int bits) { return 1 + random() % (std::size_t{2} << random() % bits); };
  const auto gap = [&] { return random() % 2 * (random() % 4 << random() % 8); };
  alignas(256) static std::byte memory[385];
  for (int i = 0; i < 1000000; ++i) {
    const bool in_place = i % 8 == 0;
    const std::size_t rows = size(16);
    Trial trial =
        dense_trial(Function::swap_axes, i % 2 == 0 ? 1 : size(12), rows,
                    in_place ? rows : size(16), size(i % 16 < 8 ? 7 : 14) << random() % 5);
    trial.in.ld += gap();
    trial.out.ld += gap();
    trial.in.stride = trial.rows * trial.in.ld + gap();
    trial.out.stride = trial.cols * trial.out.ld + gap();
    const auto request = request_for(trial, memory + gap(), memory + gap());
    ASSERT_TRUE(detail::with_job_for_many<std::byte>(
        request,
        [&](auto job) {
          const auto fits = [&](const auto& launch) {
            const unsigned most = in_place ? detail::mirror_threads : least_bound;
            return launch.block.x * launch.block.y <= most && launch.shared_bytes <= 48 * 1024;
          };
          job.interleaved = i % 3 == 0;
          const detail::Tuning tuning = detail::tuning_for(job);
          return in_place ? detail::InPlace::choose(job, tuning, fits)
                          : detail::OutOfPlace<true>::choose(job, tuning, fits);
        }))
        << trial.text() << ", in place " << in_place;
  }
}

TEST(Planning, LongGridsFoldWithinEveryLimit) {
  for (const std::int64_t blocks : {1, 4194303, 4194304, 100000007, INT32_MAX - 512}) {
    const dim3 grid = detail::grid_of(blocks);
    EXPECT_LE(std::int64_t{grid.x} * 1024, UINT32_MAX);
    EXPECT_LE(grid.y, 65535U);
    EXPECT_GE(std::int64_t{grid.x} * grid.y, blocks);
    EXPECT_LT(std::int64_t{grid.x} * grid.y, blocks + grid.y);
  }
}

// The reference lists every element that the call would touch.
TEST(Planning, RefusesExactlyTheCallsThatOverlap) {
  std::mt19937 random(1);
  const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
  static std::int16_t memory[1000];
  int accepted = 0;
  for (int i = 0; i < 100000; ++i) {
    Trial trial = dense_trial(Function::transpose_batched, up_to(4), up_to(4), up_to(4));
    trial.in = {trial.cols + up_to(20) - 1, up_to(40) - 1, up_to(40)};
    trial.out = {trial.rows + up_to(20) - 1, up_to(40) - 1, up_to(40)};
    const auto elements = [&](Placement at, std::size_t rows, std::size_t cols) {
      std::set<std::size_t> all;
      for (std::size_t k = 0; k < trial.batch * rows * cols; ++k) {
        all.insert(at.offset + k / cols / rows * at.stride + k / cols % rows * at.ld + k % cols);
      }
      return all;
    };
    const auto written = elements(trial.out, trial.cols, trial.rows);
    bool valid = written.size() == trial.batch * trial.rows * trial.cols;
    for (const std::size_t read : elements(trial.in, trial.rows, trial.cols)) {
      valid = valid && written.count(read) == 0;
    }
    const auto request = request_for(trial, memory + trial.out.offset, memory + trial.in.offset);
    ASSERT_EQ(request.valid(false), valid) << trial.text();
    accepted += valid ? 1 : 0;
  }
  EXPECT_GT(accepted, 10000);
}

}  // namespace
