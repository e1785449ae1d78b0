// What the multiplies of part four are all held to.
#pragma once

#include <hip/hip_fp16.h>

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "trial.hpp"

#if defined(__NVCC__) && !COSTS_ARE_COUNTED
#include "cublas.hpp"
#endif

namespace judge {

constexpr int side = 128;

// One of the two matrices, as lines that each run along the depth. After a prime number of lines
// they repeat, so the expected result is quick to work out at any size.
template <typename T>
class Factor {
 public:
  Factor(const char* name, int lines, int depth, int period, bool lines_are_columns)
      : depth_(depth),
        period_(period),
        values_(static_cast<size_t>(period) * depth),
        device_((name_next_allocation(name), static_cast<size_t>(lines) * depth)) {
    std::vector<T> rounded;
    for (float& value : values_) {
      value = random_value<float>(32) - 4;  // Exact in a half, and so is every sum in a float.
      rounded.push_back(static_cast<T>(value));
    }
    std::vector<T> all(static_cast<size_t>(lines) * depth);
    for (int line = 0; line < lines; ++line) {
      for (int k = 0; k < depth; ++k) {
        all[lines_are_columns ? k * lines + line : line * depth + k] =
            rounded[line % period * depth + k];
      }
    }
    HIP_CHECK(hipMemcpy(device(), all.data(), sizeof(T) * all.size(), hipMemcpyHostToDevice));
    scenes.add_matrix(device(), lines_are_columns ? depth : lines,
                      lines_are_columns ? lines : depth);
  }

  [[nodiscard]] const float* line(int number) const { return &values_[number % period_ * depth_]; }
  [[nodiscard]] T* device() const { return device_.data(); }

 private:
  int depth_, period_;
  std::vector<float> values_;
  DeviceBuffer<T> device_;
};

// Floats have `b` as depth x cols, and halves as cols x depth.
template <typename T>
struct Product {
  static constexpr bool in_floats = std::is_same_v<T, float>;
  static constexpr int step = in_floats ? 16 : 64;
  int rows, cols, depth;

  [[nodiscard]] size_t blocks() const { return static_cast<size_t>(rows / side) * (cols / side); }
  [[nodiscard]] size_t bytes_fetched() const { return blocks() * 2 * sizeof(T) * side * depth; }

  static int bytes_of_tiles(int spare_columns) {
    const int tile_rows = in_floats ? side + step : 2 * side;
    return static_cast<int>(sizeof(T)) * (2 * side * step + tile_rows * spare_columns);
  }

  // `launch` gets c, a and b.
  template <typename Launch>
  [[nodiscard]] Budget try_with(const Launch& launch) const {
    constexpr int period_of_a = 61, period_of_b = 67;
    const Factor<T> a("a", rows, depth, period_of_a, false);
    const Factor<T> b("b", cols, depth, period_of_b, in_floats);
    Array<float> c("c", rows, cols);
    for (int row = 0; row < rows; ++row) {
      for (int col = 0; col < cols; ++col) {
        c.expected(row, col) =
            row < period_of_a && col < period_of_b
                ? std::inner_product(a.line(row), a.line(row) + depth, b.line(col), 0.0F)
                : c.expected(row % period_of_a, col % period_of_b);
      }
    }
    const auto multiply = [&] { launch(c.device(), a.device(), b.device()); };
    const bool timed = std::exchange(timing, false);  // A copy is no measure of a multiply.
    const Budget budget = run(multiply, c);
#if defined(__NVCC__) && !COSTS_ARE_COUNTED
    if (timed) time_beside_cublas(multiply, c.device(), a.device(), b.device(), rows, cols, depth);
#elif !COSTS_ARE_COUNTED
    if (timed) time_multiply(multiply, rows, cols, depth);
#endif
    timing = timed;

    const size_t sector = lanes_in_a_warp() == 32 ? 32 : 128;
    budget.blocks(blocks(), blocks());
    budget.bytes_loaded(bytes_fetched());
    budget.bytes_stored(c.bytes());
    budget.through_shared(bytes_fetched());
    // A store may fill only half of each sector.
    budget.sectors((bytes_fetched() + 2 * c.bytes()) / sector);
    budget.threads_in_a_block(in_floats ? 256 : 4 * lanes_in_a_warp());
    budget.threads_share_the_work();
    if (in_floats) {
      budget.shared_bytes_loaded(16 * bytes_fetched(),
                                 "for each k, take 8 values of a and 8 of b into registers");
    } else {
      budget.shared_bytes_loaded(2 * bytes_fetched(),
                                 "for each k, load a warp's four pieces of a and four of b once");
    }
    budget.no_conflicts();
    return budget;
  }
};

}  // namespace judge
