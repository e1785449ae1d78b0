// The rules that choose a kernel. Each calls use(launch) once, and returns its result.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

#include "bundle.hpp"
#include "direct.hpp"
#include "gather.hpp"
#include "job.hpp"
#include "lookup_plan.hpp"
#include "mirror.hpp"
#include "scatter.hpp"
#include "squares.hpp"
#include "stack.hpp"
#include "tuning.hpp"
#include "turn.hpp"

namespace dynamic_shared::detail {

template <typename Unit, bool split>
bool suits_scatter(const Job<Unit, split>& job, const Tuning& tuning) {
  const std::int64_t out_row_bytes = job.rows * job.element_bytes();
  const std::int64_t gap_bytes = job.out.ld * sizeof(Unit) - out_row_bytes;
  return job.rows <= tuning.scatter_rows && job.cols * job.element_bytes() >= shortest_run_bytes &&
         (gap_bytes == 0 || scatter_despite_gaps(out_row_bytes, gap_bytes));
}

template <typename Unit, bool split>
bool has_dense_rows(const Job<Unit, split>& job) {
  return job.in.ld == job.cols * job.parts() && job.out.ld == job.rows * job.parts();
}

// Larger matrices are stacked too, if their rows are dense but too short to scatter.
template <typename Unit, bool split>
bool suits_stack(const Job<Unit, split>& job, const Tuning& tuning) {
  const bool larger = has_dense_rows(job) && !suits_scatter(job, tuning);
  return job.batch > 1 &&
         job.matrix_bytes() < (larger ? tuning.dense_stack_below_bytes : tuning.stack_below_bytes);
}

template <typename Unit, bool split>
bool suits_bundle(const Job<Unit, split>& job, const Tuning& tuning) {
  const std::int64_t units = job.rows * job.cols * job.parts();
  return suits_stack(job, tuning) && has_dense_rows(job) && job.in.stride == units &&
         job.out.stride == units && job.matrix_bytes() <= bundle_most_bytes;
}

// A caller with one matrix need not compile the kernels for stacks.
template <bool batched>
struct OutOfPlace {
  static constexpr bool in_place = false;

  template <typename Unit, bool split, typename Use>
  static auto choose(const Job<Unit, split>& job, const Tuning& tuning, Use use) {
    if constexpr (split) {
      if (job.element_bytes() > tuning.direct_above_bytes) return use(plan_direct<in_place>(job));
    } else {
      if (suits_squares(job, tuning)) return use(plan_squares(job, tuning));
    }
    if constexpr (batched && sizeof(Unit) < 4) {
      if (suits_bundle(job, tuning)) return use(plan_bundle(job, tuning));
    }
    if constexpr (batched) {
      if (suits_stack(job, tuning)) return use(plan_stack(job, tuning));
    }
    if constexpr (sizeof(Unit) == 1 && !split) {
      if (suits_turn(job.rows, job.cols)) return use(plan_turn(job, tuning));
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

// `job` is made of the permutation's matrices. With up to three axes, those are all of it. But
// [x][y][z] to [z][y][x] would leave in short pieces, which only `lookup` joins.
template <typename Unit, bool split>
hipError_t launch_permutation(const Job<Unit, split>& job, const Permutation& of,
                              hipStream_t stream) {
  const Tuning tuning = tuning_for(job);
  const bool in_pieces =
      of.rank == 4 && of.in[1].out_place == 3 && job.element_bytes() <= tuning.direct_above_bytes;
  if (of.rank <= 4 && !in_pieces) return launch<OutOfPlace<true>>(job, tuning, stream);
  const auto arrays = of.matrices.job<sizeof(Unit), true>();  // One kernel serves any element.
  return plan_lookup(arrays, of, {sizeof(Unit), of.size}).start(arrays, stream);
}

}  // namespace dynamic_shared::detail
