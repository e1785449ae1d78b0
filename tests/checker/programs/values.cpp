// Reads of what was never written, or was written over through another name.
#include <hip/hip_fp16.h>

#include "cases.hpp"

template <typename T = int>
T* unwritten(std::size_t count = 256) {
  T* fresh = nullptr;
  hipMalloc(&fresh, count * sizeof(T));
  return fresh;
}

CASE(written_by_an_earlier_block, 2, 32, 0) {
  __shared__ int slots[32];
  if (!bad || blockIdx.x == 0) slots[t] = 1;
  __syncthreads();
  // finds: uninitialised read of shared memory
  // says: remedy: shared memory starts as garbage
  data[i] = slots[t];
}

CASE(atomic_on_garbage, 1, 32, 0) {
  __shared__ int total;
  if (!bad) atomicExch(&total, 0);
  __syncthreads();
  // finds: uninitialised read of shared memory
  atomicAdd(&total, 1);
}

CASE(vector_partly_written, 1, 1, 0) {
  __shared__ int4 slot;
  slot.x = slot.y = slot.z = 1;
  if (!bad) slot.w = 1;
  // finds: uninitialised read of shared memory
  const int4 copy = slot;
  *data = copy.w;
}

CASE(narrow_member_is_copied_and_used, 1, 1, 0) {
  __shared__ uchar4 pixel;
  pixel.x = pixel.y = pixel.z = 1;
  if (!bad) pixel.w = 1;
  // finds: uninitialised read of shared memory
  const uchar4 first = pixel;
  const uchar4 second = first;
  *data = second.x + second.w;
}

CASE(narrow_member_is_copied_and_then_set, 1, 256, 0) {
  __shared__ uchar4 pixels[256];
  pixels[t].x = pixels[t].y = pixels[t].z = 1;
  uchar4 own = pixels[t];
  data[t] = own.x;
  own.w = t;
  data[t] += own.w;
}

CASE(narrow_member_in_the_middle, 1, 1, 0) {
  uchar4 pixel;
  pixel.x = pixel.z = pixel.w = 1;
  if (!bad) pixel.y = 1;
  const uchar4 copy = pixel;
  // finds: uninitialised read of a local variable
  *data = copy.y;
}

struct Triple {
  uchar4 first, second, third;
};
CASE(copy_into_part_of_a_copy, 1, 1, 0) {
  __shared__ Triple triple;
  __shared__ uchar4 red;
  triple.third.x = red.x = 1;
  if (!bad) triple.third.w = 1;
  // finds: uninitialised read of shared memory
  Triple own = triple;
  own.second = red;
  *data = own.second.x + own.third.w;
}

struct Cell {
  float heat;
  unsigned char kind, age;
};
__device__ Cell new_cell(bool with_age) {
  Cell cell;
  cell.heat = cell.kind = 1;
  if (with_age) cell.age = 0;
  return cell;
}

CASE(narrow_member_is_returned, 1, 1, 0) {
  const Cell cell = new_cell(!bad);
  // finds: uninitialised read of a local variable
  // says: uses 'cell' before it has a value
  *data = cell.age;
}

CASE(member_is_bound_to_a_name, 1, 1, 0) {
  const auto [heat, kind, age] = new_cell(!bad);
  // finds: uninitialised read of a local variable
  *data = heat > 0 ? age : kind;
}

CASE(member_of_a_loops_copy, 1, 1, 0) {
  Cell cells[2];
  cells[0] = new_cell(true);
  cells[1] = new_cell(!bad);
  // finds: uninitialised read of a local variable
  for (const Cell cell : cells) *data += cell.age;
}

struct Counter {
  double total = 0, largest = 0;
  unsigned char flags;
};
__device__ int flags_of(Counter counter) {
  // finds: uninitialised read of a local variable
  return counter.flags;
}
CASE(class_with_defaults_is_passed, 1, 1, 0) {
  Counter counter;
  if (!bad) counter.flags = 0;
  *data = flags_of(counter);
}

CASE(narrow_member_is_copied_by_memcpy, 1, 1, 0) {
  const Cell cell = new_cell(!bad);
  Cell copy;
  memcpy(&copy, &cell, sizeof cell);
  // finds: uninitialised read of a local variable
  *data = copy.age;
}

__device__ int red_and_alpha(uchar4 red, uchar4 alpha) {
  // finds: uninitialised read of a local variable
  return red.x + alpha.w;
}
CASE(narrow_member_is_passed, 1, 1, 0) {
  uchar4 bare;
  bare.x = bare.y = bare.z = 1;
  uchar4 opaque = bare;
  opaque.w = 255;
  *data = red_and_alpha(bare, opaque);
  *data += red_and_alpha(opaque, bad ? bare : opaque);
}

CASE(narrow_member_is_stored_in_a_tile, 2, 32, 0) {
  __shared__ Cell first[32], second[32];
  first[t] = new_cell(false);
  // finds: uninitialised read of shared memory
  // says: uses a member that has no value in 'cell'
  // says: remedy: give every member a value
  second[t] = first[t];
  if (!bad) second[t].age = 1;
  __syncthreads();
  data[i] = second[31 - t].age;
}

__global__ void store_cells(Cell* cells, bool with_age) {
  cells[threadIdx.x] = new_cell(with_age);
}
__global__ void read_ages(int* out, const Cell* cells) {
  // finds: uninitialised read of global memory
  // says: 'cell' is declared here
  const Cell cell = cells[threadIdx.x];
  out[threadIdx.x] = cell.age;
}
HOST_CASE(narrow_member_outlasts_its_launch) {
  Cell* const cells = unwritten<Cell>();
  hipLaunchKernelGGL(store_cells, 1, 32, 0, nullptr, cells, !bad);
  hipLaunchKernelGGL(read_ages, 1, 32, 0, nullptr, zeros(), cells);
}

template <typename Value, typename Index>
struct Best {
  Value value;
  Index index;
};
template <typename Entry>
__device__ Entry larger(Entry a, Entry b) {
  return a.value > b.value ? a : b;
}
template <typename Entry>
__device__ int index_of_largest(int t) {
  __shared__ Entry tile[32];
  tile[t].value = tile[t].index = t;
  for (int half = 16; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) tile[t] = larger(tile[t], tile[t + half]);
  }
  __syncthreads();
  return tile[0].index;
}
CASE(padding_is_returned, 1, 32, 0) {
  data[t] = index_of_largest<Best<double, int>>(t) + index_of_largest<Best<short, long long>>(t) +
            index_of_largest<Best<double, unsigned char>>(t);
}

__device__ float4 only_x() {
  float4 vector;
  vector.x = 1;
  return vector;
}
CASE(partly_set_vector_is_returned, 1, 1, 0) {
  const float4 vector = only_x();
  // finds: uninitialised read of a local variable
  *data = (bad ? vector.w : vector.x) > 0 ? 1 : 0;
}

struct Mass {
  double grams;
};
__device__ double doubled(const Mass& mass) {
  Mass copy;
  copy = mass;
  // finds: uninitialised read of a local variable
  return copy.grams * 2;
}
CASE(only_member_is_used_in_a_return, 1, 1, 0) {
  Mass mass;
  if (!bad) mass.grams = 1;
  *data = doubled(mass) > 0 ? 1 : 0;
}

CASE(wide_load_of_a_ragged_tail, 1, 1, 0) {
  alignas(16) __shared__ char text[16];
  for (int at = 0; at < (bad ? 15 : 16); ++at) text[at] = 1;
  // finds: uninitialised read of shared memory
  const int4 words = *reinterpret_cast<int4*>(text);
  *data = words.x + words.w;
}

CASE(one_half_of_a_pair, 1, 1, 0) {
  __shared__ __half2 pair;
  pair.x = 1.0F;
  if (!bad) pair.y = 1.0F;
  // finds: uninitialised read of shared memory
  *data = __high2float(pair) > 0 ? 1 : 0;
}

struct alignas(16) Point {
  float x, y, z;
};
struct Body {
  char tag;
  Point position;
  double mass;
  int age, rank;
};
__device__ int rank_of(Body body) {
  return body.rank;
}
CASE(padding_needs_no_value, 1, 1, 0) {
  __shared__ Body body;
  body.tag = 1;
  body.position.x = body.position.y = body.position.z = 1;
  body.mass = body.age = 1;
  if (!bad) body.rank = 1;
  const Point copy = body.position;
  // finds: uninitialised read of shared memory
  // says: part of which
  *data = rank_of(body) + static_cast<int>(copy.z);
}

struct Stack {
  int size, items[8];
};
CASE(partly_filled_buffers, 1, 1, 0) {
  __shared__ Stack stack;
  __shared__ int from[8], to[8];
  stack.size = stack.items[0] = from[0] = 1;
  const Stack copy = stack;
  // finds: uninitialised read of shared memory
  memcpy(to, from, sizeof to);
  *data = copy.items[0] + to[bad ? 1 : 0];
}

struct Complex {
  __device__ Complex() {}  // NOLINT(modernize-use-equals-default): it must not be trivial
  __device__ Complex(float r, float i) : real(r), imaginary(i) {}
  float real, imaginary;
};
CASE(class_with_constructors, 2, 32, 0) {
  __shared__ Complex values[32];
  if (!bad) values[t] = Complex(1, 2);
  __syncthreads();
  // finds: uninitialised read of shared memory
  data[i] = static_cast<int>(values[31 - t].real);
}

CASE(written_by_the_math_library, 1, 32, 0) {
  __shared__ float sines[32], cosines[32];
  __shared__ int exponents[32];
  sincosf(1, sines + t, cosines + t);
  if (!bad) frexpf(8, exponents + t);
  __syncthreads();
  // finds: uninitialised read of shared memory
  data[t] = exponents[0] + static_cast<int>(sines[0] + cosines[31]);
}

CASE(unset_locals, 1, 32, 0) {
  int sum, counts[4], passed_on;
  if (!bad) counts[1] = 0;
  // finds: uninitialised read of a local variable
  // says: uses 'sum' before it has a value
  // says: remedy: a local variable starts as garbage
  if (bad) sum += t;
  // finds: uninitialised read of a local variable
  ++counts[1];
  if (t == 0) passed_on = counts[1];
  data[t] = __shfl(passed_on, 0) + (bad ? counts[1] : 0);
  if (bad) data[32 + t] = sum;
}

__global__ void accumulate(int* out) {
  // finds: uninitialised read of global memory
  // says: remedy: an allocation starts as garbage
  out[threadIdx.x] += 1;
}
HOST_CASE(add_to_garbage) {
  int* const out = unwritten();
  if (!bad) hipMemset(out, 0, 32 * sizeof(int));
  hipLaunchKernelGGL(accumulate, 1, 32, 0, nullptr, out);
  int host[256];
  hipMemcpy(host, out, sizeof host, hipMemcpyDeviceToHost);
}

__global__ void read_copy(int* out, const int* in) {
  // finds: uninitialised read of global memory
  // says: offset 32 of
  out[threadIdx.x] = in[threadIdx.x];
}
HOST_CASE(copied_too_little) {
  const int host[32] = {};
  int* const first = unwritten();
  int* const second = unwritten();
  hipMemcpy(first, host, bad ? 32 : sizeof host, hipMemcpyHostToDevice);
  hipMemcpy(second, first, 256 * sizeof(int), hipMemcpyDeviceToDevice);
  hipLaunchKernelGGL(read_copy, 1, 32, 0, nullptr, zeros(), second);
}

__global__ void read_managed(int* out, const char* text) {
  // finds: uninitialised read of global memory
  out[threadIdx.x] = static_cast<unsigned char>(text[threadIdx.x]);
}
HOST_CASE(managed_garbage) {
  char* text = nullptr;
  hipMallocManaged(&text, 64);
  std::snprintf(text, 64, "%d", 1234567);  // A write that no hook sees.
  hipLaunchKernelGGL(read_managed, 1, bad ? 32 : 8, 0, nullptr, zeros(), text);
}

__device__ int sum_of_both(int* first, int* second, int t) {
  first[t] = 1;
  second[t] = 2;
  // finds: extern shared arrays alias
  // says: overwritten here, through 'others'
  // says: remedy: declare one extern array
  const int own = first[t];
  return own + second[t];
}
CASE(arrays_alias, 1, 32, 256) {
  HIP_DYNAMIC_SHARED(int, slots)
  HIP_DYNAMIC_SHARED(int, others)
  data[t] = sum_of_both(slots, bad ? others : slots + 32, t);
}

CASE(arrays_of_two_types_alias, 1, 32, 384) {
  HIP_DYNAMIC_SHARED(double, wide)
  HIP_DYNAMIC_SHARED(int, narrow)
  wide[t] = 1;
  // finds: race on shared memory
  // says: 'narrow' and 'wide' alias
  // says: remedy: declare one extern array
  (bad ? narrow : reinterpret_cast<int*>(wide + 32))[t] = 2;
}

CASE(aliases_on_purpose, 1, 32, 256) {
  HIP_DYNAMIC_SHARED(float, reals)
  HIP_DYNAMIC_SHARED(int, bits)
  reals[t] = 1;
  bits[32 + t] = bits[t];
  bits[t] += 1;
  data[t] = static_cast<int>(reals[t]);
}

CASES_MAIN
