// Every form of access that C++ has must reach the checker.
#include <algorithm>

#include "cases.hpp"

struct Pair {
  float a, b;
  [[nodiscard]] __device__ float sum() const { return a + b; }
};
struct Row {
  float values[8];
};
struct Shape {
  [[nodiscard]] __device__ virtual float area(Pair sides) const { return sides.a * sides.b; }
};

__device__ Pair operator-(Pair left, Pair right) {
  return {left.a - right.a, left.b - right.b};
}
__device__ Pair twins(float value) {
  return {value, value};
}
__device__ Row row_of(float value) {
  return {{value}};
}
__device__ __attribute__((noinline)) float first(Pair pair) {
  return pair.a;
}
__device__ float second(Pair pair) {
  return pair.b;
}
__device__ float referred(const Pair& pair) {
  return pair.b;
}
__device__ float repeated(Pair pair, int times) {
  return times == 0 ? 0 : pair.a + repeated(pair, times - 1);
}

// `pairs` and `floats` name the same 32 bytes, and `k` is in them only for the sound twin.
#define FORM(name, ...)                                   \
  CASE(name, 1, 1, 32) {                                  \
    HIP_DYNAMIC_SHARED(Pair, memory)                      \
    memset(memory, 0, 32);                                \
    Pair* const pairs = memory;                           \
    auto* const floats = reinterpret_cast<float*>(pairs); \
    const int k = bad ? 4 : 0;                            \
    Pair own{1, 2};                                       \
    __VA_ARGS__;                                          \
    *data = static_cast<int>(own.a);                      \
  }

// clang-format off
// finds: shared access out of bounds
FORM(member_load, own.a = pairs[k].b)
// finds: shared access out of bounds
FORM(member_update, pairs[k].a *= 2)
// finds: shared access out of bounds
FORM(assigned_from, own = pairs[k])
// finds: shared access out of bounds
FORM(constructed_from, const Pair copy = pairs[k]; own.a = copy.a)
// finds: shared access out of bounds
FORM(assigned_to, pairs[k] = own)
// finds: shared access out of bounds
FORM(emptied, pairs[k] = {})
// finds: shared access out of bounds
FORM(by_value, own.a = second(pairs[k]))
// finds: shared access out of bounds
FORM(by_value_not_inlined, own.a = first(pairs[k]))
// finds: shared access out of bounds
FORM(by_value_through_a_pointer, own.a = (t == 0 ? first : second)(pairs[k]))
// finds: shared access out of bounds
FORM(by_value_to_a_virtual, Shape shape; const Shape& any = shape; own.a = any.area(pairs[k]))
// finds: shared access out of bounds
FORM(by_value_to_a_recursion, own.a = repeated(pairs[k], 3))
// finds: shared access out of bounds
FORM(by_value_to_a_lambda, own.a = [](Pair pair) { return pair.a; }(pairs[k]))
// finds: shared access out of bounds
FORM(by_value_to_an_operator, own = own - pairs[k])
// finds: shared access out of bounds
FORM(captured, own.a = [pair = pairs[k]] { return pair.a; }())
// finds: shared access out of bounds
FORM(chosen, own = t == 0 ? pairs[k] : own)
// finds: shared access out of bounds
FORM(unpacked, const auto [a, b] = pairs[k]; own.a = a + b)
// finds: shared access out of bounds
FORM(returned_into, pairs[k] = twins(3))
// finds: shared access out of bounds
FORM(returned_wide_into, reinterpret_cast<Row*>(pairs)[k / 4] = row_of(3))
// finds: shared access out of bounds
FORM(returned_into_new, new (pairs + k) Pair(twins(3)))
// finds: shared access out of bounds
FORM(vector, reinterpret_cast<float2*>(pairs)[k] = make_float2(1, 2))
// finds: shared access out of bounds
FORM(as_volatile, own.a = static_cast<volatile float*>(floats)[2 * k])
// finds: shared access out of bounds
FORM(atomic, atomicAdd(floats + 2 * k, 1))
// finds: shared access out of bounds
FORM(by_memcpy, memcpy(&own, pairs + k, sizeof own))
// finds: shared access out of bounds
FORM(by_memset, memset(pairs + k, 0, sizeof own))
// finds: shared access out of bounds
FORM(by_builtin, __builtin_memset(pairs + k, 0, sizeof own))
// finds: shared access out of bounds
FORM(by_std_min, own.a = std::min(own.b, floats[2 * k]))
// finds: shared access out of bounds
FORM(by_sincos, sincosf(1, &own.a, floats + 2 * k))
// finds: shared access out of bounds
FORM(by_frexp, frexpf(1, reinterpret_cast<int*>(floats) + 2 * k))
// finds: shared access out of bounds
FORM(by_modf, std::modf(1.5F, floats + 2 * k))
// finds: shared access out of bounds
FORM(by_remquo, remquof(3, 2, reinterpret_cast<int*>(floats) + 2 * k))
// clang-format on

__device__ float member_of(const Pair& pair) {
  // finds: shared access out of bounds
  return pair.b;
}
FORM(by_reference, own.a = member_of(pairs[k]) + referred(own) + own.sum())

CASES_MAIN
