// Sizes at which 32-bit offsets wrap, and grids fold. These are filled and compared on the GPU.
#include <gtest/gtest.h>

#include <cstddef>
#include <utility>
#include <vector>

#include <dynamic_shared/transpose.hpp>

#include "bench/case.hpp"
#include "bench/pattern.hpp"
#include "on_device.hpp"
#include "support/device_buffer.hpp"

namespace {

class Huge : public OnGpu {
 protected:
  template <typename T>
  void expect_exact(const Case& job) {
    namespace library = dynamic_shared;
    std::size_t free = 0;
    std::size_t total = 0;
    HIP_CHECK(hipMemGetInfo(&free, &total));
    if (job.out_bytes() * 4 > total) GTEST_SKIP() << job.text() << " needs a larger GPU";
    const auto [rows, cols] = job.shape;
    const DeviceBuffer<T> in(job.bytes() / sizeof(T));
    const OutputBuffer<T> out(job.out_bytes() / sizeof(T));
    fill_with_pattern(job.in_place ? out.data() : in.data(), job.bytes());
    if (const Permuted& array = job.permuted; job.permutes()) {
      HIP_CHECK(library::permute(out.data(), in.data(), array.rank, array.shape, array.axes));
    } else if (job.in_place) {
      HIP_CHECK(library::transpose_in_place(out.data(), cols, rows));
    } else if (job.inner > 1) {
      HIP_CHECK(library::swap_axes(out.data(), in.data(), job.batch, rows, cols, job.inner));
    } else {
      HIP_CHECK(library::transpose_batched(out.data(), job.out_ld(), cols * job.out_ld(), in.data(),
                                           cols, rows * cols, job.batch, rows, cols));
    }
    EXPECT_TRUE(holds_transposed_pattern(out.data(), job)) << job.text();
    EXPECT_TRUE(out.guards_intact()) << job.text();
  }
};

// One test, so that a parallel ctest does not fill the GPU.
TEST_F(Huge, BeyondTwoToThe31And32) {
  constexpr std::size_t beyond = (std::size_t{1} << 32) + 3;
  expect_exact<float>({4, {23171, 23171}});
  expect_exact<float>(batched(4, 4300000, {32, 32}));  // More blocks than one row of the grid.
  for (const Case& job : {Case{1, {46341, 46343}}, Case{1, {65537, 65539}}, Case{1, {65792, 65536}},
                          Case{1, {beyond, 2}}, Case{1, {2, beyond}}, Case{1, {128, 1 << 25}},
                          with_gaps(1, {3, beyond / 2}, 4), batched(1, beyond, {1, 2}),
                          batched(1, 500000000, {3, 3}), batched(1, 5000, {1001, 1003}),
                          batched(1, 200, {2160, 3840}, 3), batched(1, 3, {1001, 1003}, 1500),
                          batched(1, 1, {2, 2}, beyond), in_place(1, 65537), in_place(1, 65792)}) {
    expect_exact<std::byte>(job);
  }

  // Many axes, and then one very long axis in each place.
  const std::vector<std::pair<std::vector<std::size_t>, std::vector<int>>> permutations{
      {{129, 3, 401, 101, 331}, {0, 4, 2, 1, 3}},
      {{257, 255, 259, 261}, {3, 2, 1, 0}},
      {{beyond, 2, 2}, {2, 1, 0}},
      {{2, 2, beyond}, {2, 1, 0}},
      {{2, beyond, 2}, {2, 1, 0}},
      {{2, 2, 2, 2, beyond / 8}, {1, 3, 0, 2, 4}}};
  for (const auto& [shape, axes] : permutations) {
    expect_exact<std::byte>(permuted("huge", 1, shape, axes));
  }
}

}  // namespace
