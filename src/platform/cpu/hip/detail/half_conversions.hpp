// Conversions to and from a 16-bit format, and between a pair and its halves. Most have the format
// in their name, so each format's header expands HIP_CPU_HALF_CONVERSIONS.
#pragma once

#include <hip/detail/half.hpp>
#include <hip/detail/intrinsics_rounding.hpp>
#include <hip/detail/vector_types.hpp>

template <typename Format>
float __low2float(hip_cpu::HalfPair<Format> a) {
  return a.x;
}

template <typename Format>
float __high2float(hip_cpu::HalfPair<Format> a) {
  return a.y;
}

template <typename Format>
hip_cpu::PairOf<Format> __lowhigh2highlow(hip_cpu::HalfPair<Format> a) {
  return {a.y, a.x};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.

#define HIP_CPU_HALF_AND_INTEGER(half, Half, name, Integer)                                       \
  HIP_CPU_EACH_ROUNDING(Half, __##name##2##half, (Integer x), Half::rounded, x)                   \
  HIP_CPU_EACH_ROUNDING(Integer, __##half##2##name, (Half x), hip_cpu::round_to_integer<Integer>, \
                        float{x})

#define HIP_CPU_HALF_CONVERSIONS(half, Half, Pair)                                    \
  HIP_CPU_HALF_AND_INTEGER(half, Half, short, short)                                  \
  HIP_CPU_HALF_AND_INTEGER(half, Half, ushort, unsigned short)                        \
  HIP_CPU_HALF_AND_INTEGER(half, Half, int, int)                                      \
  HIP_CPU_HALF_AND_INTEGER(half, Half, uint, unsigned)                                \
  HIP_CPU_HALF_AND_INTEGER(half, Half, ll, long long)                                 \
  HIP_CPU_HALF_AND_INTEGER(half, Half, ull, unsigned long long)                       \
  HIP_CPU_EACH_ROUNDING(Half, __float2##half, (float x), Half::rounded, x)            \
  inline Half __float2##half(float x) {                                               \
    return x;                                                                         \
  }                                                                                   \
  inline Half __double2##half(double x) {                                             \
    return x;                                                                         \
  }                                                                                   \
  inline float __##half##2float(Half x) {                                             \
    return x;                                                                         \
  }                                                                                   \
  inline signed char __##half##2char_rz(Half x) {                                     \
    return hip_cpu::round_to_integer<signed char>(hip_cpu::Rounding::rz, float{x});   \
  }                                                                                   \
  inline unsigned char __##half##2uchar_rz(Half x) {                                  \
    return hip_cpu::round_to_integer<unsigned char>(hip_cpu::Rounding::rz, float{x}); \
  }                                                                                   \
  inline short __##half##_as_short(Half x) {                                          \
    return static_cast<short>(x.bits);                                                \
  }                                                                                   \
  inline unsigned short __##half##_as_ushort(Half x) {                                \
    return x.bits;                                                                    \
  }                                                                                   \
  inline Half __short_as_##half(short x) {                                            \
    return __builtin_bit_cast(Half, x);                                               \
  }                                                                                   \
  inline Half __ushort_as_##half(unsigned short x) {                                  \
    return __builtin_bit_cast(Half, x);                                               \
  }                                                                                   \
  inline Pair make_##half##2(Half x, Half y) {                                        \
    return {x, y};                                                                    \
  }                                                                                   \
  inline Pair __halves2##half##2(Half x, Half y) {                                    \
    return {x, y};                                                                    \
  }                                                                                   \
  inline Pair __##half##2##half##2(Half x) {                                          \
    return {x, x};                                                                    \
  }                                                                                   \
  inline Pair __float2##half##2_rn(float x) {                                         \
    return {x, x};                                                                    \
  }                                                                                   \
  inline Pair __floats2##half##2_rn(float x, float y) {                               \
    return {x, y};                                                                    \
  }                                                                                   \
  inline Pair __float22##half##2_rn(float2 a) {                                       \
    return {a.x, a.y};                                                                \
  }                                                                                   \
  inline float2 __##half##22float2(Pair a) {                                          \
    return {a.x, a.y};                                                                \
  }                                                                                   \
  inline Half __low2##half(Pair a) {                                                  \
    return a.x;                                                                       \
  }                                                                                   \
  inline Half __high2##half(Pair a) {                                                 \
    return a.y;                                                                       \
  }                                                                                   \
  inline Pair __low2##half##2(Pair a) {                                               \
    return {a.x, a.x};                                                                \
  }                                                                                   \
  inline Pair __high2##half##2(Pair a) {                                              \
    return {a.y, a.y};                                                                \
  }                                                                                   \
  inline Pair __lows2##half##2(Pair a, Pair b) {                                      \
    return {a.x, b.x};                                                                \
  }                                                                                   \
  inline Pair __highs2##half##2(Pair a, Pair b) {                                     \
    return {a.y, b.y};                                                                \
  }

// NOLINTEND(bugprone-macro-parentheses)
