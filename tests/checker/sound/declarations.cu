// Declarations in many spellings, whose types and values the checker must leave as they are.
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>

#include "sound.hpp"

constexpr int zero = 0;
__device__ int in_parentheses(zero), in_braces{3}, *pointing = &in_braces;
PROGRAM(device_variables_with_initialisers, 1, 8) {
  atomicAdd(&in_parentheses, *pointing);
  __syncthreads();
  assert(in_parentheses == 24);
}

PROGRAM(locals_keep_their_types, 1, 2) {
  using Row = int[4];
  Row row = {1, 2, 3, 4};
  int scratch[4], grid[2][3], number;
  static_assert(std::is_same_v<decltype(scratch), int[4]> && sizeof grid == 24);
  static_assert(std::is_same_v<decltype(number), int> && std::is_same_v<decltype((number)), int&>);
  decltype(scratch) twin;
  for (int i = 0; i < 4; ++i) twin[i] = scratch[i] = row[i];
  number = grid[1][2] = twin[3];
  assert(number == 4);
}

PROGRAM(shared_arrays_keep_their_types, 1, 4) {
  __shared__ float tile[4][5], total;
  static_assert(sizeof tile == 80 &&
                std::extent_v<std::remove_reference_t<decltype(tile)>, 1> == 5);
  static_assert(std::is_same_v<decltype(tile), float[4][5]> &&
                std::is_same_v<decltype(total), float>);
  for (float& cell : tile[threadIdx.x]) cell = 1;
  if (threadIdx.x == 0) total = 2;
  __syncthreads();
  assert(tile[3][4] + total == 3);
}

__device__ int twice(int value) {
  return 2 * value;
}
PROGRAM(declarators_in_parentheses, 1, 2) {
  int(plain), (list)[2], (*rows)[2] = &list, (&same)[2] = list, (*function)(int) = twice;
  int (*table[1])(int) = {twice};
  plain = 1;
  (*rows)[0] = function(plain);
  same[1] = table[0](list[0]);
  assert(list[1] == 4);
}

struct Product {
  int value;
  __device__ void operator*(int& other) const { other = value; }
  __device__ const Product& operator<(int) const { return *this; }
  __device__ void operator>(int& other) const { other += value; }
};
PROGRAM(expressions_that_look_like_declarations, 1, 1) {
  const Product a{3};
  int b, c = 1;
  a* b;
  a<c> b;
  twice(b);
  assert(b == 6);
}

PROGRAM(attributes_everywhere, 1, 2) {
  [[maybe_unused]] alignas(32) float first[8];
  float second[4] __attribute__((aligned(16))), third alignas(8)[2];
  __align__(16) unsigned char bytes[16];
  int spare [[maybe_unused]];
  __shared__ alignas(64) int slots[2];
  const auto address = [](const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
  };
  assert(address(first) % 32 + address(second) % 16 + address(third) % 8 == 0);
  assert(address(bytes) % 16 + address(slots) % 64 == 0);
}

struct Pair {
  int first, second;
};
__device__ Pair divide(int a, int b) {
  Pair result;
  result.first = a / b;
  result.second = a % b;
  return result;
}
PROGRAM(structured_bindings, 1, 2) {
  auto [quotient, rest] = divide(7, 2);
  int both[2] = {quotient, rest};
  auto& [left, right] = both;
  auto [copy, other] = both;
  left += right;
  assert(both[0] == 4 && copy + other == 4);
}

PROGRAM(declarations_in_conditions, 1, 4) {
  int found;
  if (int half; (half = threadIdx.x / 2) > 0) {
    found = half;
  } else {
    found = half + 1;
  }
  switch (int pair[2] = {found, 5}; pair[0]) {
    case 1:
      found = pair[1];
  }
  while (const int left = found - 2) found -= left > 0;
  for (int steps[] = {1, 2}; const int step : steps) found += step;
  assert(found == 5);
}

PROGRAM(local_types, 1, 2) {
  enum class Side : char { left, right } side;
  struct Cell {
    int values[2];
    int count;
    unsigned low : 3, high : 5;
  } cell, cells[2];
  union {
    float real;
    unsigned bits;
  };
  typedef struct {
    short x, y;
  } Point;
  Point point;
  side = Side::right;
  real = 1;
  cell.low = 5;
  cell.high = 9;
  cells[1].count = point.y = cell.low + cell.high;
  assert(bits == 0x3F800000 && cells[1].count == 14 && side == Side::right);
}

PROGRAM(names_that_hide_others, 1, 2) {
  int value = 1, values[2] = {2, 3};
  {
    int values, value[1];
    value[0] = values = 7;
    const Pair pair{.first = value[0], .second = values};
    int first;
    first = pair.first;
    assert(first == 7);
  }
  int Pair;
  Pair = values[value];
  struct Pair pair = {Pair, 0};
  assert(pair.first == 3);
}

PROGRAM(static_and_constant_locals, 1, 3) {
  static const int table[] = {1, 2, 3};
  static int calls;
  constexpr int sizes[2] = {2, 3};
  const int count = 2;
  int sized[sizes[1] * count] = {};
  char word[] = "abc";
  atomicAdd(&calls, table[threadIdx.x]);
  __syncthreads();
  assert(calls == 6 && sized[5] == 0 && sizeof word == 4 && word[threadIdx.x] >= 'a');
}

PROGRAM(set_by_library_calls, 1, 2) {
  float sine, cosine, whole, one = 1;
  int exponent, bits, cleared[4];
  sincosf(0, &sine, &cosine);
  modff(2.5F, &whole);
  frexpf(8, &exponent);
  memcpy(&bits, &one, sizeof bits);
  memset(cleared, 0, sizeof cleared);
  assert(sine + cosine + whole == 3 && exponent == 4 && bits == 0x3F800000 && cleared[3] == 0);
}

PROGRAM(set_in_parts_and_read_whole, 1, 2) {
  unsigned word;
  auto* const bytes = reinterpret_cast<unsigned char*>(&word);
  for (int i = 0; i < 4; ++i) bytes[i] = 1;
  alignas(16) float staged[4];
  *reinterpret_cast<float4*>(staged) = make_float4(1, 2, 3, 4);
  alignas(Pair) unsigned char room[sizeof(Pair)];
  const Pair* const pair = new (room) Pair{1, 2};
  assert(word == 0x01010101 && staged[3] == 4 && pair->second == 2);
}

// Whatever pattern might stand for "unset", a program may store it.
PROGRAM(every_repeated_byte_is_a_value, 1, 256) {
  unsigned char byte;
  unsigned word;
  unsigned long long words[1];
  byte = threadIdx.x;
  word = byte * 0x01010101U;
  words[0] = word * 0x100000001ULL;
  assert(words[0] >> 56 == threadIdx.x);
}

PROGRAM(unset_but_never_read, 1, 4) {
  int unused, later, buffer[8];
  static_cast<void>(unused);
  int* const end = buffer + sizeof later;
  int& alias = later;
  for (int* cell = buffer; cell != end; ++cell) *cell = 1;
  alias = threadIdx.x < 9 ? buffer[threadIdx.x] : buffer[7];
  assert(later == 1);
}

namespace tables {
__constant__ Pair corners[2] = {{1, 2}, {3, 4}};
inline namespace current {
__managed__ int total = 5;
}
template <typename T>
__device__ T scale = T(2);
}  // namespace tables
__global__ void use_tables() {
  tables::total += tables::corners[1].second * tables::scale<int>;
}
HOST_PROGRAM(variables_in_namespaces_and_templates) {
  const Pair corner{0, 10};
  const int scale = 3;
  assert(cudaMemcpyToSymbol(tables::corners, &corner, sizeof corner, sizeof corner) == cudaSuccess);
  assert(cudaMemcpyToSymbol(tables::scale<int>, &scale, sizeof scale) == cudaSuccess);
  use_tables<<<1, 1>>>();
  WAIT();
  assert(tables::total == 35);
}

#define DECLARE(type, name, count) type name[count]
#define SHARED_TILE(name) __shared__ int name##_tile[2][2]
PROGRAM(declared_by_macros_and_digraphs, 1, 2) {
  DECLARE(int, own, 2);
  SHARED_TILE(input);
  // clang-format off
  int odd<:2:> = <% 1, 2 %>;
  // clang-format on
  input_tile[threadIdx.x][0] = own[0] = odd[1];
  __syncthreads();
  assert(input_tile[1 - threadIdx.x][0] == own[0] and not false);
}

__shared__ int at_file_scope[4];
__device__ int& next_ticket() {
  __shared__ int ticket;
  return ticket;
}
PROGRAM(shared_outside_the_kernel, 2, 4) {
  if (threadIdx.x == 0) next_ticket() = 0;
  __syncthreads();
  at_file_scope[atomicAdd(&next_ticket(), 1)] = 1;
  __syncthreads();
  assert(at_file_scope[threadIdx.x] == 1 && next_ticket() == 4);
}
