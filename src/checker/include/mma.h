// CUDA's warp matrix functions. A fragment holds the registers of two mma.sync instructions, as on
// sm_80 and later. The wider factor is always their A, so 8 x 32 x 16 is computed transposed.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

template <typename Use, int m, int n, int k, typename T, typename Layout = void>
struct fragment {
  using element_type = T;
  using storage_element_type = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;

  static constexpr bool __is_sum = std::is_same_v<Use, accumulator>,
                        __is_a = std::is_same_v<Use, matrix_a>;
  static constexpr int __distinct = (__is_sum ? m * n : __is_a ? m * k : k * n) / 32;
  static constexpr int num_elements = !__is_sum && std::is_same_v<T, __half> ? 16 : __distinct;
  static constexpr int num_storage_elements = num_elements;
  static_assert(sizeof(storage_element_type) == 8 ? m == 8 && n == 8 && k == 4
                : k == 8                          ? m == 16 && n == 16
                         : k == 16 && m * n == 256 && m % 8 == 0 && n % 8 == 0,
                "CUDA has no fragment of this shape");

  alignas(8) storage_element_type x[num_elements];
};

}  // namespace nvcuda::wmma

namespace kernelcheck::fragments {

template <typename T>
inline constexpr Number number_of =
    std::is_same_v<T, __half>                          ? Number::f16
    : std::is_same_v<T, __nv_bfloat16>                 ? Number::bf16
    : std::is_same_v<T, nvcuda::wmma::precision::tf32> ? Number::tf32
    : std::is_same_v<T, signed char>                   ? Number::s8
    : std::is_same_v<T, unsigned char>                 ? Number::u8
    : std::is_same_v<T, int>                           ? Number::s32
    : std::is_same_v<T, float>                         ? Number::f32
                                                       : Number::f64;

// Neighbours that a GPU moves in one access.
template <typename T, int count>
struct alignas(count * sizeof(T)) Run {
  T items[count];
};

template <typename T>
__device__ void require_aligned(const T* start, unsigned stride) {
  if ((reinterpret_cast<std::uintptr_t>(start) | stride * sizeof(T)) % 16 == 0) return;
  hip_cpu::misused("a fragment's rows must each start at a multiple of 16 bytes",
                   "align the array, and pad its rows by a multiple of 16 bytes");
}

// A factor has lines, which are A's rows or B's columns, and steps along K. Its registers hold
// patches of 8 lines, which come in tiles of `tile_lines`.
template <int tile_lines, int k, int words, bool steps_adjoin, typename T>
__device__ void load_factor(T* x, const T* start, unsigned stride) {
  constexpr int packed = sizeof(T) < 4 ? 4 / sizeof(T) : 1, halves = tile_lines / 8,
                patches = halves * k / (4 * packed);
  const auto at = [=](unsigned word, unsigned line, unsigned step) {
    line += word / patches * tile_lines + word % halves * 8;
    step += word % patches / halves * 4 * packed;
    return start +
           (steps_adjoin ? std::size_t{line} * stride + step : std::size_t{step} * stride + line);
  };
  const unsigned lane = __lane_id();
  if (sizeof(T) == 2 && __isShared(start)) {
    for (int word = 0; word < words; word += 4) {
      const T* const row =
          at(word + lane / 8, steps_adjoin ? lane % 8 : 0, steps_adjoin ? 0 : lane % 8);
      kernelcheck_load_matrices(x + 2 * word, row, words < 4 ? words : 4, !steps_adjoin);
    }
    return;
  }
  kernelcheck_converge();
  using Piece = Run<T, steps_adjoin ? packed : 1>;
  for (int i = 0; i < words * packed; i += sizeof(Piece) / sizeof(T))
    *reinterpret_cast<Piece*>(x + i) =
        *reinterpret_cast<const Piece*>(at(i / packed, lane / 4, lane % 4 * packed + i % packed));
}

// Calls `move` with each run of a sum's elements, and with its place in memory.
template <int m, int n, typename T, typename Stored, typename Move>
__device__ void for_each_run(T* x, Stored* start, unsigned stride, nvcuda::wmma::layout_t layout,
                             Move move) {
  require_aligned(start, stride);
  kernelcheck_converge();
  const unsigned lane = __lane_id();
  const bool pairs_adjoin = (layout == nvcuda::wmma::mem_row_major) == (m >= n);
  for (int i = 0; i < m * n / 32; i += pairs_adjoin ? 2 : 1) {
    const std::size_t line = lane / 4 + i / 2 % 2 * 8 + (m != n ? i / 4 * 16 : 0);
    const std::size_t other = lane % 4 * 2 + i % 2 + (m == n ? i / 4 * 8 : 0);
    using Pair = Run<std::remove_const_t<T>, 2>;
    pairs_adjoin ? move(*(Pair*)(x + i), *(Pair*)(start + line * stride + other))
                 : move(x[i], start[other * stride + line]);
  }
}

}  // namespace kernelcheck::fragments

namespace nvcuda::wmma {

template <typename Use, int m, int n, int k, typename T, typename Layout>
__device__ void fill_fragment(
    fragment<Use, m, n, k, T, Layout>& all,
    const typename fragment<Use, m, n, k, T, Layout>::storage_element_type& value) {
  for (auto& element : all.x) element = value;
}

template <typename Use, int m, int n, int k, typename T, typename Layout,
          typename Factor = fragment<Use, m, n, k, T, Layout>>
__device__ void load_matrix_sync(fragment<Use, m, n, k, T, Layout>& factor,
                                 const typename Factor::storage_element_type* start,
                                 unsigned stride) {
  constexpr int tile_lines = Factor::__is_a == (m >= n) && m * n == 256 ? 16 : 8;
  constexpr int words =
      sizeof *start < 4 ? Factor::__distinct * sizeof *start / 4 : Factor::__distinct;
  kernelcheck::fragments::require_aligned(start, stride);
  kernelcheck::fragments::load_factor<tile_lines, k, words,
                                      Factor::__is_a == std::is_same_v<Layout, row_major>>(
      factor.x, start, stride);
  for (int i = Factor::__distinct; i < Factor::num_elements; ++i)
    factor.x[i] = factor.x[i % Factor::__distinct];
}

template <int m, int n, int k, typename T>
__device__ void load_matrix_sync(fragment<accumulator, m, n, k, T>& sum, const T* start,
                                 unsigned stride, layout_t layout) {
  kernelcheck::fragments::for_each_run<m, n>(sum.x, start, stride, layout,
                                             [](auto& own, const auto& stored) { own = stored; });
}

template <int m, int n, int k, typename T>
__device__ void store_matrix_sync(T* start, const fragment<accumulator, m, n, k, T>& sum,
                                  unsigned stride, layout_t layout) {
  kernelcheck::fragments::for_each_run<m, n>(sum.x, start, stride, layout,
                                             [](const auto& own, auto& stored) { stored = own; });
}

template <int m, int n, int k, typename D, typename T, typename OfA, typename OfB, typename C>
__device__ void mma_sync(fragment<accumulator, m, n, k, D>& d,
                         const fragment<matrix_a, m, n, k, T, OfA>& a,
                         const fragment<matrix_b, m, n, k, T, OfB>& b,
                         const fragment<accumulator, m, n, k, C>& c, bool saturates = false) {
  using namespace kernelcheck;
  using fragments::number_of;
  const auto *const wide = m >= n ? a.x : b.x, *const narrow = m >= n ? b.x : a.x;
  for (int tile = 0; tile < (m * n == 256 ? 2 : 1); ++tile) {
    kernelcheck_multiply(d.x + 4 * tile, wide + (m != n ? tile * k / 2 : 0),
                         narrow + (m == n ? tile * k / 4 : 0), c.x + 4 * tile,
                         m * n == 256 ? 16 : 8, 8, k, number_of<D>, number_of<T>, number_of<T>,
                         number_of<C>, saturates ? Layout::nvidia_saturating : Layout::nvidia);
  }
}

inline __device__ float __float_to_tf32(float value) {
  asm("cvt.rna.tf32.f32 %0, %0;" : "+f"(value));
  return value;
}

}  // namespace nvcuda::wmma
