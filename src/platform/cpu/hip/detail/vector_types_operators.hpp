// HIP's arithmetic and comparisons on vectors, element by element. A scalar stands for a vector
// that repeats it. Vectors go by value, so that each is loaded or stored in one access.
#pragma once

namespace hip_cpu {

template <typename Vector>
struct VectorTraits;

template <typename Vector>
using ElementOf = typename VectorTraits<Vector>::Element;

template <typename Vector, typename Operation>
constexpr Vector elementwise(Vector a, Vector b, Operation operation) {
  constexpr int length = VectorTraits<Vector>::length;
  a.x = static_cast<ElementOf<Vector>>(operation(a.x, b.x));
  if constexpr (length > 1) a.y = static_cast<ElementOf<Vector>>(operation(a.y, b.y));
  if constexpr (length > 2) a.z = static_cast<ElementOf<Vector>>(operation(a.z, b.z));
  if constexpr (length > 3) a.w = static_cast<ElementOf<Vector>>(operation(a.w, b.w));
  return a;
}

template <typename Vector>
constexpr Vector repeated(ElementOf<Vector> value) {
  return elementwise(Vector{}, Vector{}, [value](auto, auto) { return value; });
}

template <typename Vector>
constexpr bool all_equal(Vector a, Vector b) {
  bool equal = true;
  elementwise(a, b, [&equal](auto x, auto y) { return equal = equal && x == y; });
  return equal;
}

// An operator's second argument. Reaching it takes a conversion, so a program's own operator is
// always the better match.
template <typename Vector, typename Element = ElementOf<Vector>>
struct Operand {
  using Type = Operand;
  constexpr Operand(Vector whole) : vector(whole) {}
  constexpr Operand(Element each) : vector(repeated<Vector>(each)) {}
  Vector vector;
};

template <typename Vector>
using OperandOf = typename Operand<Vector>::Type;

}  // namespace hip_cpu

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
#define HIP_CPU_BINARY(op)                                                           \
  template <typename Vector>                                                         \
  constexpr Vector operator op(Vector a, hip_cpu::OperandOf<Vector> b) {             \
    return hip_cpu::elementwise(a, b.vector, [](auto x, auto y) { return x op y; }); \
  }                                                                                  \
  template <typename Vector>                                                         \
  constexpr Vector operator op(hip_cpu::ElementOf<Vector> a, Vector b) {             \
    return hip_cpu::repeated<Vector>(a) op b;                                        \
  }                                                                                  \
  template <typename Vector>                                                         \
  constexpr Vector& operator op##=(Vector& a, hip_cpu::OperandOf<Vector> b) {        \
    return a = a op b;                                                               \
  }

#define HIP_CPU_UNARY(op)                                                 \
  template <typename Vector, typename = hip_cpu::ElementOf<Vector>>       \
  constexpr Vector operator op(Vector a) {                                \
    return hip_cpu::elementwise(a, a, [](auto x, auto) { return op x; }); \
  }

#define HIP_CPU_STEP(op)                                                    \
  template <typename Vector, typename Element = hip_cpu::ElementOf<Vector>> \
  constexpr Vector& operator op##op(Vector& a) {                            \
    return a = a op Element{1};                                             \
  }                                                                         \
  template <typename Vector, typename Element = hip_cpu::ElementOf<Vector>> \
  constexpr Vector operator op##op(Vector& a, int) {                        \
    const Vector before = a;                                                \
    a = before op Element{1};                                               \
    return before;                                                          \
  }

// These take no Operand, because C++20 also tries == with its arguments swapped.
#define HIP_CPU_COMPARISON(op)                                         \
  template <typename Vector, typename = hip_cpu::ElementOf<Vector>>    \
  constexpr bool operator op(Vector a, Vector b) {                     \
    return hip_cpu::all_equal(a, b) op true;                           \
  }                                                                    \
  template <typename Vector>                                           \
  constexpr bool operator op(Vector a, hip_cpu::ElementOf<Vector> b) { \
    return a op hip_cpu::repeated<Vector>(b);                          \
  }                                                                    \
  template <typename Vector>                                           \
  constexpr bool operator op(hip_cpu::ElementOf<Vector> a, Vector b) { \
    return hip_cpu::repeated<Vector>(a) op b;                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

HIP_CPU_BINARY(+)
HIP_CPU_BINARY(-)
HIP_CPU_BINARY(*)
HIP_CPU_BINARY(/)
HIP_CPU_BINARY(%)
HIP_CPU_BINARY(&)
HIP_CPU_BINARY(|)
HIP_CPU_BINARY(^)
HIP_CPU_BINARY(<<)
HIP_CPU_BINARY(>>)
HIP_CPU_UNARY(-)
HIP_CPU_UNARY(~)
HIP_CPU_STEP(+)
HIP_CPU_STEP(-)
HIP_CPU_COMPARISON(==)
HIP_CPU_COMPARISON(!=)

#undef HIP_CPU_COMPARISON
#undef HIP_CPU_STEP
#undef HIP_CPU_UNARY
#undef HIP_CPU_BINARY
