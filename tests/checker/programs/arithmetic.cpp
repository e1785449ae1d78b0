// A GPU's arithmetic, what C++ leaves undefined, and where an unset value has an effect.
// options: --arch gfx942
#include <hip/hip_fp16.h>

#include "cases.hpp"

CASE(product_overflows, 1, 1, 0) {
  const int side = 50000 + t;
  // finds: signed overflow
  // says: computes 50000 * 50000, which 'int' cannot hold
  const long long area = bad ? side * side : static_cast<long long>(side) * side;
  *data = area > 0 ? 1 : 0;
}

CASE(functions_that_only_a_gpu_has, 1, 1, 0) {
  assert(rsqrtf(4.F + t) == 0.5F && norm3df(2.F + t, 3, 6) == 7);
}

CASE(least_is_negated, 1, 1, 0) {
  const int least = INT_MIN + (bad ? t : 1);
  // finds: signed overflow
  *data = -least;
}

CASE(shift_by_the_width, 1, 32, 0) {
  // finds: shift past the width
  // says: by 32 bits
  data[t] = bad ? (1U << (t + 1)) - 1 : ~0U >> (31 - t);
}

CASE(ballot_in_32_bits, 1, 64, 0) {
  const auto lanes = __ballot(t % 2);
  // finds: ballot loses lanes
  data[t] = bad ? __popc(lanes) : __popcll(lanes);
}

CASE(ballot_in_two_halves, 1, 64, 0) {
  const unsigned long long lanes = __ballot(1);
  assert(__popc(static_cast<unsigned>(lanes)) + __popc(static_cast<unsigned>(lanes >> 32)) ==
         warpSize);
}

CASE(multiply_and_add_fuse, 1, 1, 0) {
  const float x = 1 + 0x1p-12F + *data, square = 1 + 0x1p-11F;
  const float product = x * x;
  assert(x * x - square == 0x1p-24F && square - product == -0x1p-24F);
  assert(__fmul_rn(x, x) - square == 0);
}

CASE(ragged_tile_reaches_no_result, 1, 32, 0) {
  __shared__ float tile[32];
  __shared__ __half halves[32];
  if (t < 20) tile[t] = halves[t] = 1;
  // finds: uninitialised read of shared memory
  // says: becomes a result here
  const float sum = fmaxf(expf(tile[t]), 0) * max(tile[t], 2.0F) + __half2float(halves[t]);
  if (t < (bad ? 21 : 20)) data[t] = sum;
}

CASE(unset_bits_are_masked, 1, 1, 0) {
  unsigned word;
  int never;
  *reinterpret_cast<unsigned char*>(&word) = 7;
  // finds: uninitialised read of a local variable
  *data = (word & (bad ? 0x1FF : 0xFF)) + never * t;
}

CASE(unset_value_is_shuffled, 1, 64, 0) {
  int own;
  if (t % 2 == 0) own = t;
  // finds: uninitialised read of a local variable
  data[t] = __shfl(own, bad ? 1 : 2);
}

CASE(unset_index, 1, 1, 0) {
  int place;
  if (!bad) place = 0;
  // finds: uninitialised read of a local variable
  // says: decides an address here
  data[place * 4096] = 1;
}

CASE(unset_value_is_printed, 1, 1, 0) {
  float shown;
  if (!bad) shown = 0;
  // finds: uninitialised read of a local variable
  // says: is printed here
  printf("%d %.0f\n", t, shown);
}

CASE(unset_mask, 1, 64, 0) {
  unsigned long long mask;
  if (!bad) mask = ~0ULL;
  // finds: uninitialised read of a local variable
  __syncwarp(mask);
}

struct Cell {
  char age;
  int id;
};
__device__ Cell new_cell(bool with_age) {
  Cell cell;
  cell.id = 1;
  if (with_age) cell.age = 3;
  return cell;
}
CASE(member_of_a_result, 1, 1, 0) {
  // finds: uninitialised read of a local variable
  // says: 'cell' is declared here
  *data = new_cell(!bad).age + 1;
}

CASE(struct_is_copied_as_words, 1, 1, 0) {
  const Cell cell = new_cell(!bad);
  Cell copy;
  for (int k = 0; k < 2; ++k) {
    // finds: uninitialised read of a local variable
    reinterpret_cast<int*>(&copy)[k] = reinterpret_cast<const int*>(&cell)[k];
  }
  *data = copy.age + copy.id;
}

CASE(unset_vector_becomes_a_result, 1, 1, 0) {
  int4 vector;
  if (!bad) vector = make_int4(1, 2, 3, 4);
  // finds: uninitialised read of a local variable
  *reinterpret_cast<int4*>(data) = vector;
}

#ifdef __clang__
CASE(element_of_a_built_in_vector, 1, 1, 0) {
  using Four = float __attribute__((ext_vector_type(4)));
  __shared__ Four kept;
  Four own;
  // finds: uninitialised read of a local variable
  own.x = own.y = 1;
  kept = own * 2;
  *data = bad ? kept.w : kept.y;
}
#endif

CASES_MAIN
