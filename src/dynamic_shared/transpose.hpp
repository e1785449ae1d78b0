// Transposes a row-major matrix in device memory, at close to the speed of a copy.
// docs/library.md is the reference.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <type_traits>

#include "detail/choose.hpp"

namespace dynamic_shared {
namespace detail {

// The address just past a matrix's last element, if the matrix can exist.
template <typename T>
std::optional<std::uintptr_t> end_of(const T* matrix, std::size_t ld, std::size_t rows,
                                     std::size_t cols) {
  constexpr std::size_t most = PTRDIFF_MAX / sizeof(T);
  const auto start = reinterpret_cast<std::uintptr_t>(matrix);
  if (start == 0 || start % alignof(T) != 0 || ld < cols || ld > most) return std::nullopt;
  if (rows - 1 > (most - cols) / ld) return std::nullopt;
  const std::uintptr_t end = start + ((rows - 1) * ld + cols) * sizeof(T);
  return end > start ? std::optional(end) : std::nullopt;
}

template <std::size_t bytes>
using UnitOf = std::tuple_element_t<
    __builtin_ctz(bytes),
    std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, __uint128_t>>;

template <std::size_t unit_bytes, typename T>
Job<UnitOf<unit_bytes>, sizeof(T) / unit_bytes> job_for(T* out, std::size_t out_ld, const T* in,
                                                        std::size_t in_ld, std::size_t rows,
                                                        std::size_t cols) {
  constexpr std::size_t parts = sizeof(T) / unit_bytes;
  return {reinterpret_cast<UnitOf<unit_bytes>*>(out),
          static_cast<std::int64_t>(out_ld * parts),
          reinterpret_cast<const UnitOf<unit_bytes>*>(in),
          static_cast<std::int64_t>(in_ld * parts),
          static_cast<std::int64_t>(rows),
          static_cast<std::int64_t>(cols),
          tile_budget_for(rows * cols * sizeof(T))};
}

}  // namespace detail

// Sets out[col * out_ld + row] = in[row * in_ld + col], bit for bit, asynchronously on `stream`.
// Null pointers, overlap, a leading dimension that is too small and sizes that overflow return
// hipErrorInvalidValue, with nothing written. An empty matrix succeeds.
template <typename T>
hipError_t transpose(T* out, std::size_t out_ld, const T* in, std::size_t in_ld, std::size_t rows,
                     std::size_t cols, hipStream_t stream = nullptr) {
  constexpr bool supported = std::is_trivially_copyable_v<T> && 16 % sizeof(T) == 0;
  static_assert(
      supported,
      "dynamic_shared::transpose needs a trivially copyable element of 1, 2, 4, 8 or 16 bytes");
  if constexpr (supported) {  // Or further errors would bury that message.
    if (rows == 0 || cols == 0) return hipSuccess;
    const auto in_start = reinterpret_cast<std::uintptr_t>(in);
    const auto out_start = reinterpret_cast<std::uintptr_t>(out);
    const auto in_end = detail::end_of(in, in_ld, rows, cols);
    const auto out_end = detail::end_of(out, out_ld, cols, rows);
    if (in_end && out_end && (*in_end <= out_start || *out_end <= in_start)) {
      return (in_start | out_start) % sizeof(T) == 0
                 ? detail::launch(detail::job_for<sizeof(T)>(out, out_ld, in, in_ld, rows, cols),
                                  stream)
                 : detail::launch(detail::job_for<alignof(T)>(out, out_ld, in, in_ld, rows, cols),
                                  stream);
    }
  }
  return hipErrorInvalidValue;
}

// For matrices without gaps: `in` is rows x cols, and `out` is cols x rows.
template <typename T>
hipError_t transpose(T* out, const T* in, std::size_t rows, std::size_t cols,
                     hipStream_t stream = nullptr) {
  return dynamic_shared::transpose(out, rows, in, cols, rows, cols, stream);
}

}  // namespace dynamic_shared
