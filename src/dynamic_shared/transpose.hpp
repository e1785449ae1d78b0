// Transposes row-major matrices and permutes the axes of arrays, in device memory, at close to the
// speed of a copy. docs/library.md is the reference, and defines the words that detail/ uses.
//
// Every function moves its elements bit for bit, in one launch, asynchronously on `stream`. Sizes
// and strides count elements. Null pointers, overlap, a leading dimension that is too small and
// sizes that overflow return hipErrorInvalidValue, with nothing written. A size of 0 succeeds.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <initializer_list>
#include <numeric>
#include <type_traits>

#include "detail/choose.hpp"
#include "detail/request.hpp"

namespace dynamic_shared {
namespace detail {

// Some of the vendors' vector, half and complex types spell out a copy that only copies bits.
// Their member x tells them apart.
template <typename T, typename = void>
inline constexpr bool is_plain_data = std::is_trivially_copyable_v<T>;

template <typename T>
inline constexpr bool is_plain_data<T, std::void_t<decltype(T::x)>> =
    std::is_trivially_copyable_v<T> ||
    (std::is_standard_layout_v<T> && std::is_trivially_destructible_v<T>);

// An element is one T, or with swap_axes several.
template <typename T, typename Rule, bool one_per_element = true>
hipError_t submit(const Request& request, hipStream_t stream) {
  static_assert(is_plain_data<T>, "dynamic_shared needs a trivially copyable element");
  static_assert(!std::is_const_v<T>, "dynamic_shared cannot write to a const output");
  if (request.empty()) return hipSuccess;
  if (!request.valid(Rule::in_place)) return hipErrorInvalidValue;
  const auto start = [stream](const auto& job) {
    return launch<Rule>(job, tuning_for(job), stream);
  };
  if constexpr (one_per_element) {
    return with_job_for_one<T>(request, start);
  } else {
    return with_job_for_many<T>(request, start);
  }
}

}  // namespace detail

// Sets out[i * out_stride + col * out_ld + row] = in[i * in_stride + row * in_ld + col], for each
// matrix i of the batch. An in_stride of 0 repeats one matrix.
template <typename T>
hipError_t transpose_batched(T* out, std::size_t out_ld, std::size_t out_stride, const T* in,
                             std::size_t in_ld, std::size_t in_stride, std::size_t batch,
                             std::size_t rows, std::size_t cols, hipStream_t stream = nullptr) {
  return detail::submit<T, detail::OutOfPlace<true>>(
      {{out, out_ld, out_stride}, {in, in_ld, in_stride}, batch, rows, cols, sizeof(T), alignof(T)},
      stream);
}

// Without gaps: [batch][rows][cols] becomes [batch][cols][rows].
template <typename T>
hipError_t transpose_batched(T* out, const T* in, std::size_t batch, std::size_t rows,
                             std::size_t cols, hipStream_t stream = nullptr) {
  const std::size_t stride = detail::times(rows, cols);
  return dynamic_shared::transpose_batched(out, rows, stride, in, cols, stride, batch, rows, cols,
                                           stream);
}

// Sets out[col * out_ld + row] = in[row * in_ld + col].
template <typename T>
hipError_t transpose(T* out, std::size_t out_ld, const T* in, std::size_t in_ld, std::size_t rows,
                     std::size_t cols, hipStream_t stream = nullptr) {
  return detail::submit<T, detail::OutOfPlace<false>>(
      {{out, out_ld, 0}, {in, in_ld, 0}, 1, rows, cols, sizeof(T), alignof(T)}, stream);
}

// Without gaps: [rows][cols] becomes [cols][rows].
template <typename T>
hipError_t transpose(T* out, const T* in, std::size_t rows, std::size_t cols,
                     hipStream_t stream = nullptr) {
  return dynamic_shared::transpose(out, rows, in, cols, rows, cols, stream);
}

// [outer][rows][cols][inner] becomes [outer][cols][rows][inner].
template <typename T>
hipError_t swap_axes(T* out, const T* in, std::size_t outer, std::size_t rows, std::size_t cols,
                     std::size_t inner, hipStream_t stream = nullptr) {
  const std::size_t stride = detail::times(rows, cols);
  const std::size_t element_bytes = detail::times(inner, sizeof(T));
  return detail::submit<T, detail::OutOfPlace<true>, false>(
      {{out, rows, stride}, {in, cols, stride}, outer, rows, cols, element_bytes, alignof(T)},
      stream);
}

// As numpy.transpose, for up to 32 axes without gaps: `shape` is the input's, and the output's axis
// k is the input's axis axes[k]. Unless `axes` names each axis once, the call is refused.
template <typename T>
hipError_t permute(T* out, const T* in, int rank, const std::size_t* shape, const int* axes,
                   hipStream_t stream = nullptr) {
  if (!detail::is_permutation(rank, shape, axes)) return hipErrorInvalidValue;
  const std::size_t size = std::accumulate(shape, shape + rank, std::size_t{1}, detail::times);
  const detail::Request copy{{out, 1, 0}, {in, size, 0}, 1, 1, size, sizeof(T), alignof(T)};
  if (copy.empty() || !copy.valid(false)) {  // These end as they do for any matrix.
    return detail::submit<T, detail::OutOfPlace<true>, false>(copy, stream);
  }
  const detail::Permutation permutation(copy, rank, shape, axes);
  return detail::with_job_for_many<T>(permutation.matrices, [&](const auto& job) {
    return detail::launch_permutation(job, permutation, stream);
  });
}

// Such as permute(out, in, {n, c, h, w}, {0, 2, 3, 1}).
template <typename T>
hipError_t permute(T* out, const T* in, std::initializer_list<std::size_t> shape,
                   std::initializer_list<int> axes, hipStream_t stream = nullptr) {
  const int rank = shape.size() == axes.size() ? static_cast<int>(shape.size()) : -1;
  return dynamic_shared::permute(out, in, rank, shape.begin(), axes.begin(), stream);
}

// Swaps matrix[row * ld + col] with matrix[col * ld + row], for an n x n matrix.
template <typename T>
hipError_t transpose_in_place(T* matrix, std::size_t ld, std::size_t n,
                              hipStream_t stream = nullptr) {
  return detail::submit<T, detail::InPlace>(
      {{matrix, ld, 0}, {matrix, ld, 0}, 1, n, n, sizeof(T), alignof(T)}, stream);
}

}  // namespace dynamic_shared
