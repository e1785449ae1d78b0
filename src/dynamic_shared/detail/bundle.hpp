// The kernel for small matrices of 1- or 2-byte units, without gaps. A block takes four stacks. The
// tile holds bundles, each the same unit of all four, so one gathering serves them all.
#pragma once

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "job.hpp"
#include "stack.hpp"
#include "tile.hpp"
#include "tiling.hpp"
#include "tuning.hpp"
#include "vendor.hpp"

namespace dynamic_shared::detail {

constexpr int bundle_stacks = 4;

template <typename Unit>
using Bundle = std::conditional_t<sizeof(Unit) == 1, std::uint32_t, std::uint64_t>;

// For an aligned vector that may reach outside the array. It has zeros there.
template <typename Unit>
__device__ Vector<Unit> load_inside(const Unit* array, std::int64_t position, std::int64_t size) {
  if (position >= 0 && position + per_vector<Unit> <= size) return load_vector(array + position);
  __uint128_t bits = 0;
#pragma unroll 1
  for (std::int64_t i = position + per_vector<Unit> - 1; i >= position && position < size; --i) {
    bits = bits << Vector<Unit>::unit_bits | (i >= 0 && i < size ? array[i] : 0);
  }
  Vector<Unit> vector;
  memcpy(&vector, &bits, vector_bytes);
  return vector;
}

// Stores the first `count` units. If that is all of them, the address must be aligned.
template <typename Unit>
__device__ void store_first(Unit* address, const Vector<Unit>& vector, int count) {
  if (count == per_vector<Unit>) return store_vector(address, vector);
  __uint128_t bits;
  memcpy(&bits, &vector, vector_bytes);
#pragma unroll 1
  for (int k = 0; k < count; ++k, bits >>= Vector<Unit>::unit_bits) {
    address[k] = static_cast<Unit>(bits);
  }
}

struct BundlePlan {
  int length;         // Of a stack,
  std::int64_t size;  // and of the batch.
  Jump<int> next_row, next_column, next_matrix;
  Swizzle swizzle;
};

template <typename Unit, bool split>
__global__ void __launch_bounds__(stack_threads, resident_blocks)
    bundle_kernel(Job<Unit, split> job, BundlePlan plan) {
  constexpr int size = per_vector<Unit>, sector = per_sector<Unit>, per_word = size / 4;
  // Stacks that are `sector` apart are equally misaligned.
  const std::int64_t apart = sector * plan.length;
  const std::int64_t start =
      block_number() / sector * bundle_stacks * apart + block_number() % sector * plan.length;
  if (start >= plan.size) return;  // The whole block leaves.
  const int mine = static_cast<int>(threadIdx.x) * size;
  const int origin = misalignment(job.in.data, start, size);
  const Tile<Bundle<Unit>> tile(plan.swizzle);

  if (mine - origin < plan.length) {
    Vector<Unit> vectors[bundle_stacks];
#pragma unroll
    for (int s = 0; s < bundle_stacks; ++s) {
      vectors[s] = load_inside(job.in.data, start + s * apart + mine - origin, plan.size);
    }
#pragma unroll
    for (int word = 0; word < 4; ++word) {
      std::uint32_t square[bundle_stacks];
#pragma unroll
      for (int s = 0; s < bundle_stacks; ++s) square[s] = vectors[s].words[word];
      turn<Unit>(square);
#pragma unroll
      for (int k = 0; k < per_word; ++k) {
        Bundle<Unit> bundle = square[k];
        if constexpr (per_word == 2) bundle |= Bundle<Unit>{square[k + 2]} << 32;
        tile[mine + word * per_word + k] = bundle;
      }
    }
  }
  __syncthreads();

  const AcrossAll<split> transposed{{0, 0, plan.next_row}, plan.next_column, plan.next_matrix, 0};
#pragma unroll 1
  for (int next = mine - misalignment(job.out.data, start, sector); next < plan.length;
       next += static_cast<int>(blockDim.x) * size) {
    const int first = max(next, 0), count = min(next + size, plan.length) - first;
    int index = transposed.index(0, first);
    Vector<Unit> vectors[bundle_stacks];
#pragma unroll
    for (int word = 0; word < 4; ++word) {
      std::uint32_t square[bundle_stacks];
#pragma unroll
      for (int k = 0; k < per_word; ++k) {
        const Bundle<Unit> bundle = tile[origin + min(index, plan.length - 1)];
        index += transposed.step(first, word * per_word + k);
        square[k] = static_cast<std::uint32_t>(bundle);
        if constexpr (per_word == 2) square[k + 2] = static_cast<std::uint32_t>(bundle >> 32);
      }
      turn<Unit>(square);
#pragma unroll
      for (int s = 0; s < bundle_stacks; ++s) vectors[s].words[word] = square[s];
    }
#pragma unroll
    for (int s = 0; s < bundle_stacks; ++s) {
      const std::int64_t position = start + s * apart + first;
      if (position >= plan.size) break;
      store_first(job.out.data + position, vectors[s], extent(position, count, plan.size));
    }
  }
}

template <typename Unit, bool split>
Launch<Job<Unit, split>, BundlePlan> plan_bundle(const Job<Unit, split>& job,
                                                 const Tuning& tuning) {
  constexpr int size = per_vector<Unit>, sector = per_sector<Unit>;
  const int parts = job.parts();
  const auto rows = static_cast<int>(job.rows), row_units = static_cast<int>(job.cols) * parts;
  const int units = rows * row_units;
  // If it can, a stack ends on a sector, so that no vector is cut.
  const int deepest = divide_up(tuning.least_tile_bytes / int{sizeof(Bundle<Unit>)}, units);
  const int multiple = count_to_fill(sector, units);
  const int length = units * (multiple <= deepest ? deepest / multiple * multiple : deepest);
  const Matrices<const Unit> stacks{job.in.data, length, 0};
  const int vectors = divide_up(length + stacks.worst_misalignment(size), size);

  const Jump row(parts, row_units - parts), column(rows * parts, parts - units);
  const Jump matrix(units, units - row_units);
  constexpr int banks = bank_bytes / sizeof(Bundle<Unit>);
  const Swizzle swizzle{__builtin_ctz(banks), banks - 1};
  const BundlePlan plan{length, job.batch * units, row, column, matrix, swizzle};
  return {bundle_kernel<Unit, split>, plan,
          grid_of(divide_up(plan.size, bundle_stacks * sector * length) * sector),
          dim3(round_up(vectors, warp_threads)), tile_bytes<Bundle<Unit>>(vectors * size)};
}

}  // namespace dynamic_shared::detail
