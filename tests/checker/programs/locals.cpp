// Local variables and arrays, however they are declared and used; and conversions to integers.
#include "cases.hpp"

CASE(halo_set_for_inner_threads, 1, 32, 0) {
  int left;
  if (t > 0) left = data[t - 1];
  if (t == 0 && !bad) left = 0;
  // finds: uninitialised read of a local variable
  // says: 'left'
  data[32 + t] = data[t] - left;
}

__device__ void add_to(float& total, float value) {
  // finds: uninitialised read of a local variable
  total += value;
}
CASE(first_used_through_a_reference, 1, 8, 0) {
  float total;
  if (!bad) total = 0;
  for (int k = 0; k < 4; ++k) add_to(total, 2);
  data[t] = total;
}

__device__ bool find(const int* values, int wanted, int* place) {
  if (values[0] != wanted) return false;
  *place = 0;
  return true;
}
CASE(output_that_a_search_left_unset, 1, 8, 0) {
  int place;
  const bool found = find(data, t, &place);
  // finds: uninitialised read of a local variable
  if (found || bad) data[8 + t] = place;
}

CASE(switch_without_a_default, 1, 3, 0) {
  int weight;
  switch (bad ? t : t % 2) {
    case 0:
      weight = 1;
      break;
    case 1:
      weight = 4;
  }
  // finds: uninitialised read of a local variable
  data[t] = weight;
}

CASE(declared_in_a_switch, 1, 2, 0) {
  switch (t) {
    case 0:
      int doubled;
      doubled = 2 * data[8];
      data[t] = doubled;
      break;
    default:
      if (!bad) doubled = 0;
      // finds: uninitialised read of a local variable
      data[t] = doubled;
  }
}

CASE(declared_in_a_for_header, 1, 2, 0) {
  for (int k = 0, previous; k < 4; previous = k++) {
    // finds: uninitialised read of a local variable
    if (bad || k > 0) data[t] += previous;
  }
}

CASE(goto_skips_the_store, 1, 4, 0) {
  int result;
  if (bad && t == 3) goto store;
  result = t;
store:
  // finds: uninitialised read of a local variable
  data[t] = result;
}

CASE(set_in_an_earlier_round_only, 1, 1, 0) {
  for (int round = 0; round < 2; ++round) {
    int best;
    if (round == 0 || !bad) best = 5;
    // finds: uninitialised read of a local variable
    data[round] = best;
  }
}

CASE(maximum_with_no_start, 1, 4, 0) {
  double largest;
  if (!bad) largest = 0;
  // finds: uninitialised read of a local variable
  data[t] = largest < 1 ? 1 : 2;
}

CASE(flag_set_on_one_path, 1, 4, 0) {
  bool inside;
  if (t < 3 || !bad) inside = true;
  // finds: uninitialised read of a local variable
  if (inside) data[t] = 1;
}

CASE(captured_before_it_is_set, 1, 2, 0) {
  int count;
  // finds: uninitialised read of a local variable
  const auto tick = [&] { ++count; };
  if (!bad) count = 0;
  tick();
  data[t] = count;
}

template <typename T>
__device__ T sum_of(const T* values, bool from_zero) {
  typename std::remove_cv<T>::type sum;
  if (from_zero) sum = T();
  // finds: uninitialised read of a local variable
  return sum + values[0];
}
CASE(of_a_dependent_type, 1, 2, 0) {
  data[8 + t] = sum_of(data, !bad);
}

struct Range {
  int low, high;
};
CASE(unset_member, 1, 2, 0) {
  Range range;
  range.low = t;
  if (!bad) range.high = 9;
  // finds: uninitialised read of a local variable
  data[t] = range.high - range.low;
}

CASE(unset_part_of_a_vector, 1, 2, 0) {
  float3 force;
  force.x = force.y = 0;
  if (!bad) force.z = 0;
  // finds: uninitialised read of a local variable
  force.z += 1;
  data[t] = force.z;
}

CASE(unset_member_is_copied_but_never_used, 1, 2, 0) {
  __shared__ Range ranges[2];
  Range own;
  own.low = t;
  ranges[t] = own;
  __syncthreads();
  const Range other = ranges[1 - t];
  data[t] = other.low;
}

struct Match {
  int place;
  bool found;
};
CASE(unset_flag_is_copied_and_used, 1, 2, 0) {
  Match match;
  match.place = t;
  if (!bad) match.found = true;
  const Match copy = match;
  // finds: uninitialised read of a local variable
  data[t] = copy.found ? copy.place : 0;
}

// No value stands for "unset".
template <typename Narrow>
struct Tagged {
  __device__ explicit Tagged(int value) : tag(value), count(value) {}
  Narrow tag;
  int count;
};
CASE(constructor_sets_a_narrow_member_to_any_value, 1, 256, 0) {
  const Tagged<unsigned char> small(t);
  data[t] = small.tag;
  for (int high = 0; high < 256; ++high) {
    const Tagged<unsigned short> large(high * 256 + t);
    data[t] = large.tag;
  }
}

CASE(unset_element, 1, 2, 0) {
  int window[2][2];
  window[0][0] = window[0][1] = window[1][0] = 1;
  if (!bad) window[1][1] = 1;
  // finds: uninitialised read of a local variable
  data[t] = window[t][1];
}

__device__ void fill_aligned(float* values, int count) {
  // finds: array index out of bounds
  // says: 'registers'
  for (int k = 0; k < count; ++k) values[k] = 1;
}
CASE(aligned_array, 1, 2, 0) {
  alignas(16) float registers[8];
  fill_aligned(registers, bad ? 9 : 8);
}

CASE(array_behind_an_alias, 1, 2, 0) {
  using Row = int[4];
  Row row = {1, 2, 3, 4};
  const int* const first = row;
  // finds: array index out of bounds
  data[t] = first[bad ? 4 : 3];
}

CASE(array_sized_by_its_values, 1, 2, 0) {
  const int weights[] = {t, 2, t};
  const int* const centre = weights + 1;
  // finds: array index out of bounds
  data[t] = centre[bad ? -2 : -1];
}

CASE(array_in_a_function_with_goto, 1, 2, 0) {
  int stack[4];
  int* top = stack;
push:
  // finds: array index out of bounds
  *top++ = t;
  if (top - stack < (bad ? 5 : 4)) goto push;
}

constexpr __host__ __device__ int digit(int place) {
  int digits[3] = {1, 2, 3};
  const int* const first = digits;
  // finds: array index out of bounds
  return first[place];
}
static_assert(digit(2) == 3);
CASE(array_in_a_constexpr_function, 1, 2, 0) {
  data[t] = digit(bad ? t + 2 : t);
}

CASE(vector_load_past_an_array, 1, 1, 0) {
  alignas(16) int staged[6] = {};
  // finds: array index out of bounds
  const int4 loaded = reinterpret_cast<const int4*>(staged)[bad ? 1 : 0];
  *data = loaded.x + loaded.w;
}

CASE(vector_read_as_an_array, 1, 2, 0) {
  const int2 pair = make_int2(t, 2);
  // finds: array index out of bounds
  // says: 'pair'
  data[t] = reinterpret_cast<const int*>(&pair)[bad ? 2 : 1];
}

CASE(deduced_variable_read_too_widely, 1, 2, 0) {
  const auto bits = static_cast<short>(t);
  int wide = 0;
  // finds: array index out of bounds
  memcpy(&wide, &bits, bad ? sizeof wide : sizeof bits);
  data[t] = wide;
}

CASE(pointer_past_a_number, 1, 2, 0) {
  float low = 0, high = 0;
  fill_aligned(&(low), 1);
  float* const past = &high + (bad ? 1 : 0);
  // finds: array index out of bounds
  *past = low;
}

CASE(reference_behind_an_alias_has_no_guards, 1, 2, 0) {
  using Reference = int2&;
  int2 pair = make_int2(t, 2);
  int between;
  Reference same = pair;
  decltype(auto) again = (pair);
  between = same.x;
  data[t] = between + again.y;
}

CASE(array_in_a_copied_struct, 1, 2, 0) {
  struct Row {
    float values[2];
  };
  const Row zeros{};
  Row row = zeros;
  float* const first = row.values;
  // finds: array index out of bounds
  first[bad ? 2 : 1] = 1;
}

CASE(float_too_large_for_an_int, 1, 1, 0) {
  const float value = bad ? 3e9F : 3e8F;
  // finds: conversion out of range
  *data = static_cast<int>(value);
}

CASE(negative_to_unsigned, 1, 1, 0) {
  const double value = bad ? -2.0 : -0.5;
  // finds: conversion out of range
  const unsigned bin = value;
  *data = bin == 0 ? 1 : 2;
}

CASE(intrinsics_saturate, 1, 1, 0) {
  assert(__float2int_rz(3e9F + *data) == 2147483647);
}

// finds: kernel crashed
// says: without returning a value
__device__ int sign_of(int value) {
  if (value > 0) return 1;
  if (value < 0) return -1;
}  // NOLINT(clang-diagnostic-return-type)
CASE(missing_return, 1, 2, 0) {
  data[t] = sign_of(bad ? t : t + 1);
}

CASES_MAIN
