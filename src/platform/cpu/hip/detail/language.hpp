// The keywords, types and variables that a GPU compiler builds in.
#pragma once

#include <cstdint>
#include <type_traits>

#include <hip/detail/hooks.hpp>

#define __global__
#define __device__
#define __host__
#define __shared__ HIP_CPU_PER_BLOCK
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

// The alignments are a GPU's, so that an access misaligned there is misaligned here.
#define HIP_CPU_VECTOR_TYPES(name, T)                          \
  struct alignas(2 * sizeof(T)) name##2 {                      \
    T x, y;                                                    \
  };                                                           \
  struct name##3 {                                             \
    T x, y, z;                                                 \
  };                                                           \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { \
    T x, y, z, w;                                              \
  };                                                           \
  constexpr name##2 make_##name##2(T x, T y) {                 \
    return {x, y};                                             \
  }                                                            \
  constexpr name##3 make_##name##3(T x, T y, T z) {            \
    return {x, y, z};                                          \
  }                                                            \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) {       \
    return {x, y, z, w};                                       \
  }

HIP_CPU_VECTOR_TYPES(char, signed char)
HIP_CPU_VECTOR_TYPES(uchar, unsigned char)
HIP_CPU_VECTOR_TYPES(short, std::int16_t)
HIP_CPU_VECTOR_TYPES(ushort, std::uint16_t)
HIP_CPU_VECTOR_TYPES(int, int)
HIP_CPU_VECTOR_TYPES(uint, unsigned)
HIP_CPU_VECTOR_TYPES(float, float)
HIP_CPU_VECTOR_TYPES(double, double)
#undef HIP_CPU_VECTOR_TYPES

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned nx = 1, unsigned ny = 1, unsigned nz = 1) : x(nx), y(ny), z(nz) {}
};

inline HIP_CPU_PER_BLOCK uint3 threadIdx, blockIdx;
inline HIP_CPU_PER_BLOCK dim3 blockDim, gridDim;
inline constexpr int warpSize = 32;

// Older samples spell them so.
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

namespace hip_cpu {
template <typename A, typename B>
using Number =
    std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>, std::common_type_t<A, B>>;
}

template <typename A, typename B>
constexpr hip_cpu::Number<A, B> min(A a, B b) {
  using Common = hip_cpu::Number<A, B>;
  return Common(b) < Common(a) ? Common(b) : Common(a);
}

template <typename A, typename B>
constexpr hip_cpu::Number<A, B> max(A a, B b) {
  using Common = hip_cpu::Number<A, B>;
  return Common(a) < Common(b) ? Common(b) : Common(a);
}
