// The vector types, char1 to double4, and the functions that make them.
#pragma once

namespace hip_cpu {

// Has members for the vector types alone.
template <typename Vector>
struct VectorTraits {};

#ifdef __HIP_PLATFORM_AMD__
inline constexpr unsigned widest_alignment = 32;
#else
inline constexpr unsigned widest_alignment = 16;
#endif

// A GPU aligns a vector to its size, up to that limit, and a vector of three to its element. The
// same holds here, so that an access misaligned there is misaligned here.
template <typename Element>
constexpr unsigned vector_alignment(unsigned length) {
  const auto bytes = static_cast<unsigned>((length == 3 ? 1 : length) * sizeof(Element));
  return bytes < widest_alignment ? bytes : widest_alignment;
}

}  // namespace hip_cpu

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define HIP_CPU_VECTOR(Vector, Type, count, alignment, ...) \
  struct alignas(alignment) Vector {                        \
    Type __VA_ARGS__;                                       \
  };                                                        \
  template <>                                               \
  struct hip_cpu::VectorTraits<Vector> {                    \
    using Element = Type;                                   \
    static constexpr int length = count;                    \
  };

#define HIP_CPU_VECTOR4(Vector, Type, alignment)                   \
  HIP_CPU_VECTOR(Vector, Type, 4, alignment, x, y, z, w)           \
  constexpr Vector make_##Vector(Type x, Type y, Type z, Type w) { \
    return {x, y, z, w};                                           \
  }

#define HIP_CPU_VECTORS(name, Type)                                             \
  HIP_CPU_VECTOR(name##1, Type, 1, hip_cpu::vector_alignment<Type>(1), x)       \
  HIP_CPU_VECTOR(name##2, Type, 2, hip_cpu::vector_alignment<Type>(2), x, y)    \
  HIP_CPU_VECTOR(name##3, Type, 3, hip_cpu::vector_alignment<Type>(3), x, y, z) \
  HIP_CPU_VECTOR4(name##4, Type, hip_cpu::vector_alignment<Type>(4))            \
  constexpr name##1 make_##name##1(Type x) {                                    \
    return {x};                                                                 \
  }                                                                             \
  constexpr name##2 make_##name##2(Type x, Type y) {                            \
    return {x, y};                                                              \
  }                                                                             \
  constexpr name##3 make_##name##3(Type x, Type y, Type z) {                    \
    return {x, y, z};                                                           \
  }

// CUDA 13 also names the 32-byte vectors by their alignment.
#define HIP_CPU_WIDE_VECTORS(name, Type) \
  HIP_CPU_VECTORS(name, Type)            \
  HIP_CPU_VECTOR4(name##4_16a, Type, 16) \
  HIP_CPU_VECTOR4(name##4_32a, Type, 32)
// NOLINTEND(bugprone-macro-parentheses)

HIP_CPU_VECTORS(char, signed char)
HIP_CPU_VECTORS(uchar, unsigned char)
HIP_CPU_VECTORS(short, short)
HIP_CPU_VECTORS(ushort, unsigned short)
HIP_CPU_VECTORS(int, int)
HIP_CPU_VECTORS(uint, unsigned)
HIP_CPU_VECTORS(float, float)
HIP_CPU_WIDE_VECTORS(long, long)
HIP_CPU_WIDE_VECTORS(ulong, unsigned long)
HIP_CPU_WIDE_VECTORS(longlong, long long)
HIP_CPU_WIDE_VECTORS(ulonglong, unsigned long long)
HIP_CPU_WIDE_VECTORS(double, double)

#undef HIP_CPU_WIDE_VECTORS
#undef HIP_CPU_VECTORS
#undef HIP_CPU_VECTOR4
#undef HIP_CPU_VECTOR

// CUDA has no vector operators: its programs bring their own.
#ifndef HIP_CPU_AS_CUDA
#include <hip/detail/vector_types_operators.hpp>
#endif
