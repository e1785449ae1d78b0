// Complex numbers: vectors of two, with the real part in x and the imaginary part in y.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels use the global overloads.

#include <hip/detail/kernel_code.hpp>
#include <hip/detail/vector_types.hpp>

HIP_CPU_KERNEL_CODE_BEGIN

namespace hip_cpu {

// Scaling by the divisor's size keeps its square from overflowing.
template <typename Complex>
Complex complex_quotient(Complex a, Complex b) {
  const auto scale = 1 / (fabs(b.x) + fabs(b.y));
  a = {a.x * scale, a.y * scale};
  b = {b.x * scale, b.y * scale};
  const auto square = b.x * b.x + b.y * b.y;
  return {(a.x * b.x + a.y * b.y) / square, (a.y * b.x - a.x * b.y) / square};
}

}  // namespace hip_cpu

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define HIP_CPU_COMPLEX_FUNCTIONS(vendor, f, Complex, Real)         \
  using Complex = Real##2;                                          \
  inline Complex make_##Complex(Real x, Real y) {                   \
    return {x, y};                                                  \
  }                                                                 \
  inline Real vendor##Creal##f(Complex a) {                         \
    return a.x;                                                     \
  }                                                                 \
  inline Real vendor##Cimag##f(Complex a) {                         \
    return a.y;                                                     \
  }                                                                 \
  inline Real vendor##Cabs##f(Complex a) {                          \
    return hypot(a.x, a.y);                                         \
  }                                                                 \
  inline Real vendor##Csqabs##f(Complex a) {                        \
    return a.x * a.x + a.y * a.y;                                   \
  }                                                                 \
  inline Complex vendor##Conj##f(Complex a) {                       \
    return {a.x, -a.y};                                             \
  }                                                                 \
  inline Complex vendor##Cadd##f(Complex a, Complex b) {            \
    return {a.x + b.x, a.y + b.y};                                  \
  }                                                                 \
  inline Complex vendor##Csub##f(Complex a, Complex b) {            \
    return {a.x - b.x, a.y - b.y};                                  \
  }                                                                 \
  inline Complex vendor##Cmul##f(Complex a, Complex b) {            \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};          \
  }                                                                 \
  inline Complex vendor##Cdiv##f(Complex a, Complex b) {            \
    return hip_cpu::complex_quotient(a, b);                         \
  }                                                                 \
  inline Complex vendor##Cfma##f(Complex a, Complex b, Complex c) { \
    return vendor##Cadd##f(vendor##Cmul##f(a, b), c);               \
  }

#define HIP_CPU_COMPLEX(vendor)                                      \
  HIP_CPU_COMPLEX_FUNCTIONS(vendor, f, vendor##FloatComplex, float)  \
  HIP_CPU_COMPLEX_FUNCTIONS(vendor, , vendor##DoubleComplex, double) \
  using vendor##Complex = float2;                                    \
  inline float2 make_##vendor##Complex(float x, float y) {           \
    return {x, y};                                                   \
  }                                                                  \
  inline double2 vendor##ComplexFloatToDouble(float2 a) {            \
    return {a.x, a.y};                                               \
  }                                                                  \
  inline float2 vendor##ComplexDoubleToFloat(double2 a) {            \
    return {static_cast<float>(a.x), static_cast<float>(a.y)};       \
  }
// NOLINTEND(bugprone-macro-parentheses)

HIP_CPU_COMPLEX(hip)
#if defined(__CUDACC__) || defined(HIP_CPU_AS_CUDA)
HIP_CPU_COMPLEX(cu)
#endif

#undef HIP_CPU_COMPLEX
#undef HIP_CPU_COMPLEX_FUNCTIONS

HIP_CPU_KERNEL_CODE_END
