// Seeded trials whose sizes lie at and around the edges of the tiles, and of the rule that chooses
// among the kernels.
#pragma once

#include <cstddef>
#include <iterator>
#include <random>

#include "trial.hpp"

class RandomTrials {
 public:
  RandomTrials(std::size_t type_bytes, std::size_t most_bytes)
      : random_(type_bytes), type_bytes_(type_bytes), most_bytes_(most_bytes) {}

  Trial next(Function function) {
    Trial trial{};
    do {
      trial = shape_for(function);
    } while (trial.batch * trial.rows * trial.cols * trial.inner * type_bytes_ > most_bytes_);
    trial.guard_bytes = below(2) * 512;
    trial.tuned_as_large = below(2) == 0;
    trial.in.offset = gap();
    trial.out.offset = gap();
    if (function == Function::swap_axes) return trial;

    trial.in.ld += gap();
    trial.out.ld += gap();
    trial.in.stride = below(8) == 0 ? 0 : trial.rows * trial.in.ld + gap();
    trial.out.stride = trial.cols * trial.out.ld + gap();
    if (function == Function::transpose_in_place) {
      trial.out = trial.in;
    } else if (below(8) == 0) {  // Output matrices side by side.
      trial.out.stride = trial.out.ld;
      trial.out.ld *= trial.batch;
    }
    return trial;
  }

  // The input and the output are column ranges of the same matrices.
  Trial column_ranges(std::size_t alignment) {
    Trial trial = next(Function::transpose_batched);
    const std::size_t ld = trial.in.ld + trial.rows;
    const std::size_t stride = ld * std::max(trial.rows, trial.cols);
    if (trial.batch * stride * type_bytes_ > 8 * most_bytes_) return column_ranges(alignment);
    trial.in = {ld, stride, trial.in.offset};
    trial.out = {ld, stride, trial.in.offset + trial.cols * type_bytes_ / alignment};
    trial.one_allocation = true;
    return trial;
  }

 private:
  std::size_t below(std::size_t end) { return random_() % end; }
  std::size_t gap() { return below(3) == 0 ? below(40) * multiple_ : 0; }

  std::size_t side() {
    constexpr std::size_t edges[] = {2,   4,   8,   16,  32,  48,   64,  96,
                                     128, 192, 256, 384, 512, 1024, 4096};
    if (multiple_ > 1) return (1 + below(4)) * multiple_;
    return below(3) == 0 ? 1 + below(300) : edges[below(std::size(edges))] + below(3) - 1;
  }

  Trial shape_for(Function function) {
    const bool aligned = below(4) == 0;
    multiple_ = aligned ? dynamic_shared::detail::count_to_fill(128 << below(2), type_bytes_) : 1;
    const std::size_t rows = side();
    if (function == Function::transpose_in_place) return dense_trial(function, 1, rows, rows);
    if (function == Function::transpose) return dense_trial(function, 1, rows, side());
    const std::size_t batch = 1 + below(std::size_t{2} << below(12));
    const std::size_t inner =
        function == Function::swap_axes ? (1 + below(2 << below(10))) << below(5) : 1;
    return dense_trial(function, batch, rows, side(), inner);
  }

  std::mt19937 random_;
  std::size_t type_bytes_, most_bytes_;
  std::size_t multiple_ = 1;  // Of this trial's sides and gaps.
};
