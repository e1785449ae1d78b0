// The rules that choose a kernel. Each calls use(launch) once, and returns its result.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "direct.hpp"
#include "gather.hpp"
#include "job.hpp"
#include "lookup_plan.hpp"
#include "mirror.hpp"
#include "scatter.hpp"
#include "squares.hpp"
#include "stack.hpp"
#include "tuning.hpp"

namespace dynamic_shared::detail {

template <typename Unit, bool split>
bool suits_scatter(const Job<Unit, split>& job, const Tuning& tuning) {
  const std::int64_t out_row_bytes = job.rows * job.element_bytes();
  const std::int64_t gap_bytes = job.out.ld * sizeof(Unit) - out_row_bytes;
  return job.rows <= tuning.scatter_rows && job.cols * job.element_bytes() >= shortest_run_bytes &&
         (gap_bytes == 0 || scatter_despite_gaps(out_row_bytes, gap_bytes));
}

// Larger matrices are stacked too, if their rows are dense but too short to scatter.
template <typename Unit, bool split>
bool suits_stack(const Job<Unit, split>& job, const Tuning& tuning) {
  const bool dense = job.in.ld == job.cols * job.parts() && job.out.ld == job.rows * job.parts();
  const bool larger = dense && !suits_scatter(job, tuning);
  return job.batch > 1 &&
         job.matrix_bytes() < (larger ? tuning.tile_bytes : tuning.stack_below_bytes);
}

// A caller with one matrix need not compile the kernel for stacks.
template <bool batched>
struct OutOfPlace {
  static constexpr bool in_place = false;

  template <typename Unit, bool split, typename Use>
  static auto choose(const Job<Unit, split>& job, const Tuning& tuning, Use use) {
    if constexpr (split) {
      if (job.element_bytes() > tuning.direct_above_bytes) return use(plan_direct<in_place>(job));
    } else {
      if (suits_squares(job, tuning)) return use(plan_squares(job));
    }
    if constexpr (batched) {
      if (suits_stack(job, tuning)) return use(plan_stack(job, tuning));
    }
    if (suits_scatter(job, tuning)) return use(plan_scatter(job, tuning));
    return use(plan_gather(job, tuning));
  }
};

struct InPlace {
  static constexpr bool in_place = true;

  template <typename Unit, bool split, typename Use>
  static auto choose(const Job<Unit, split>& job, const Tuning& tuning, Use use) {
    if constexpr (split) {
      if (job.element_bytes() > tuning.direct_above_bytes) return use(plan_direct<in_place>(job));
    }
    return use(plan_mirror(job, tuning));
  }
};

template <typename Unit, bool split>
Tuning tuning_for(const Job<Unit, split>& job) {
  return tuning_for(job.element_bytes(), job.batch * job.matrix_bytes(),
                    job.out.rows_start_on(line_bytes));
}

template <typename Rule, typename Unit, bool split>
hipError_t launch(const Job<Unit, split>& job, const Tuning& tuning, hipStream_t stream) {
  return Rule::choose(job, tuning, [&](const auto& chosen) { return chosen.start(job, stream); });
}

// `job` is made of the permutation's matrices. With up to three axes, those are all of it.
template <typename Unit, bool split>
hipError_t launch_permutation(const Job<Unit, split>& job, const Permutation& of,
                              hipStream_t stream) {
  const bool reversal = of.rank == 4 && of.in[1].out_place == 3;
  if (of.rank <= 4 && (!reversal || reverse_as_batch(job.rows, job.cols, job.element_bytes()))) {
    return launch<OutOfPlace<true>>(job, tuning_for(job), stream);
  }
  const auto arrays = of.matrices.job<sizeof(Unit), true>();  // One kernel serves any element.
  return plan_lookup(arrays, of, {sizeof(Unit), of.size}).start(arrays, stream);
}

}  // namespace dynamic_shared::detail
