// The rule that chooses a kernel.
#pragma once

#include <hip/hip_runtime.h>

#include "gather.hpp"
#include "job.hpp"
#include "scatter.hpp"
#include "squares.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

enum class Kernel { squares, scatter, gather };

template <typename Unit, int parts>
Kernel choose(const Job<Unit, parts>& job) {
  constexpr int size = per_vector<Unit>;
  const bool whole_squares = parts == 1 && job.rows % size == 0 && job.cols % size == 0 &&
                             job.rows >= 8 * size && job.cols >= 8 * size;
  // Gathering wide elements is cheap, so for them squares win only where no tile is ragged.
  constexpr int boundary = sizeof(Unit) < 4 ? sector_bytes : burst_bytes;
  const bool aligned =
      rows_start_on(job.in, job.in_ld, boundary) && rows_start_on(job.out, job.out_ld, boundary);
  if (whole_squares && aligned) return Kernel::squares;
  const bool few_rows = job.rows <= most_rows_to_scatter(job.element_bytes) && job.rows <= job.cols;
  return few_rows && job.out_ld == job.rows * parts ? Kernel::scatter : Kernel::gather;
}

template <typename Unit, int parts>
hipError_t launch(const Job<Unit, parts>& job, hipStream_t stream) {
  const Kernel kernel = choose(job);
  if constexpr (parts == 1) {
    if (kernel == Kernel::squares) return squares(job, stream);
  }
  return kernel == Kernel::scatter ? scatter(job, stream) : gather(job, stream);
}

}  // namespace dynamic_shared::detail
