// A pointer is held to the object that it came from, however it travels and however far it jumps.
#include "cases.hpp"

struct Complex {
  float real, imaginary;
};
__device__ Complex operator*(Complex a, const Complex& b) {
  return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}
CASE(inner_index_of_an_operand, 1, 1, 0) {
  __shared__ Complex roots[2][4];
  roots[0][3] = roots[1][0] = {1, 0};
  // finds: array index out of bounds
  // says: uses index 4 of an array 'Complex [4]'
  // says: it reads that element here
  const Complex turned = Complex{2, 0} * roots[0][bad ? 4 : 3];
  *data = turned.real;
}

CASE(vector_past_a_row, 1, 1, 0) {
  alignas(16) __shared__ float tile[2][8];
  memset(tile, 0, sizeof tile);
  // finds: array index out of bounds
  *data = reinterpret_cast<float4*>(&tile[0][bad ? 8 : 4])[0].x;
}

CASE(index_that_is_never_used, 1, 32, 0) {
  __shared__ int tile[2][8];
  int* const own = &tile[1][t];
  // finds: array index out of bounds
  if (t < (bad ? 9 : 8)) (&tile[0][t])[0] = 1;
  if (t < 8) *own = 1;
}

CASE(flat_views, 1, 64, 0) {
  alignas(16) __shared__ float tile[8][8];
  (&tile[0][0])[t] = t;
  __syncthreads();
  const float* const from_a_row = tile[2];
  const float* const end = &tile[8][0];
  const float* const shifted = &tile[0][0] - 100;
  const float4 four = reinterpret_cast<const float4*>(tile)[t % 16];
  assert(from_a_row[t % 32] + end[-1] + shifted[100 + t] + four.y ==
         16 + t % 32 + 63 + t + t % 16 * 4 + 1);
}

struct Filter {
  float taps[4];
  float gain;
};
__device__ float sum_of(const float* values, int count) {
  float sum = 0;
  // finds: array index out of bounds
  // says: outside the member that its pointer came from, an array 'const float [4]'
  // says: called from here
  for (int k = 0; k < count; ++k) sum += values[k];
  return sum;
}
__global__ void filter(int* out, const Filter given, int count) {
  *out = sum_of(given.taps, count);
}
HOST_CASE(member_of_a_parameter) {
  hipLaunchKernelGGL(filter, 1, 1, 0, nullptr, zeros(), Filter{{1, 2, 3, 4}, 5}, bad ? 5 : 4);
}

CASE(first_member_of_a_shared_struct, 1, 1, 0) {
  __shared__ Filter filter;
  float* const taps = filter.taps;
  // finds: array index out of bounds
  taps[bad ? 4 : 3] = 1;
}

__global__ void clear_at(int* base, std::ptrdiff_t offset) {
  int* const jumped[] = {base + offset};
  // finds: global access out of bounds
  *jumped[threadIdx.x] = 0;
}
HOST_CASE(lands_in_another_allocation) {
  int* const first = zeros();
  int* const second = zeros();
  hipLaunchKernelGGL(clear_at, 1, 1, 0, nullptr, first, bad ? second - first : 8);
}

CASE(pointer_kept_in_shared_memory, 1, 2, 0) {
  __shared__ int first[8], second[8];
  __shared__ int* kept;
  if (t == 0) kept = first + (bad ? second - first : 1);
  __syncthreads();
  // finds: shared access out of bounds
  if (t == 1) *kept = 1;
}

CASE(off_a_parameter, 1, 1, 0) {
  // finds: array index out of bounds
  *data = (&t)[bad ? 1 : 0];
}

struct View {
  const float* start;
};
__device__ View own_weights(float weight) {
  const float weights[2] = {weight, weight};
  const View view{weights};
  return view;  // NOLINT(clang-analyzer-core.StackAddressEscape)
}
CASE(local_of_a_function_that_returned, 1, 1, 0) {
  const float weights[2] = {1, 1};
  const View view = bad ? own_weights(1) : View{weights};
  // finds: use of a variable that has ended
  // says: local array 'weights'
  *data = view.start[1];
}

CASE(local_of_a_scope_that_ended, 1, 1, 0) {
  const int* chosen = &t;
  if (bad) {
    const int next = t + 1;
    chosen = &next;
  }
  // finds: use of a variable that has ended
  *data = *chosen;
}

CASE(shared_memory_of_another_block, 2, 1, 0) {
  __shared__ int own;
  static int* published;
  own = 1;
  if (i == 0) {
    published = &own;
    __threadfence();
    atomicExch(data, 1);
    return;
  }
  while (atomicAdd(data, 0) == 0) continue;
  __threadfence();
  // finds: use of a variable that has ended
  data[1] = *(bad ? published : &own);
}

template <int alignment>
__device__ void stage(int* data, int t) {
  alignas(alignment) __shared__ char buffer[32 * 16];
  // finds: misaligned access
  // says: whose declaration promises only 1
  // says: remedy: declare it with alignas(16)
  reinterpret_cast<int4*>(buffer)[t] = reinterpret_cast<int4*>(data)[t];
}
CASE(alignment_that_nothing_promises, 1, 32, 0) {
  bad ? stage<1>(data, t) : stage<16>(data, t);
}

CASE(pointer_that_the_program_aligns, 1, 32, 0) {
  __shared__ char raw[80];
  const auto address = (reinterpret_cast<std::uintptr_t>(raw) + 15) / 16 * 16;
  auto* const numbers = reinterpret_cast<float*>(address);  // NOLINT(performance-no-int-to-ptr)
  // finds: shared access out of bounds
  if (t < (bad ? 21 : 16)) numbers[t] = 1;
}

CASE(vector_on_a_padded_row, 1, 2, 0) {
  alignas(16) __shared__ float tile[2][5];
  // finds: misaligned access
  reinterpret_cast<float4&>(tile[bad ? t : 0][0]) = make_float4(1, 2, 3, 4);
}

CASE(carved_arrays_overlap, 1, 32, 256) {
  HIP_DYNAMIC_SHARED(char, bytes)
  auto* const keys = reinterpret_cast<int*>(bytes);
  auto* const values = reinterpret_cast<float*>(bytes + (bad ? 32 : 32 * sizeof(int)));
  keys[t] = t;
  __syncthreads();
  values[t] = 0.5F;
  __syncthreads();
  // finds: shared arrays overlap
  // says: overwritten here as another type
  data[t] = keys[t] + values[t];
}

CASE(carved_structs_overlap, 1, 32, 512) {
  HIP_DYNAMIC_SHARED(char, bytes)
  auto* const points = reinterpret_cast<float3*>(bytes);
  auto* const flags = reinterpret_cast<int*>(bytes + 32 * (bad ? 8 : sizeof(float3)));
  points[t] = make_float3(1, 2, 3);
  __syncthreads();
  flags[t] = 9;
  __syncthreads();
  // finds: shared arrays overlap
  data[t] = points[t].x + points[t].y + points[t].z + flags[t];
}

CASE(members_and_whole_structs_replace_each_other, 1, 32, 256) {
  struct Pair {
    int key;
    float value;
  };
  HIP_DYNAMIC_SHARED(Pair, pairs)
  pairs[t].value = 1;
  pairs[t] = Pair{2, 3};
  pairs[t].key = 4;
  assert(pairs[t].key + pairs[t].value == 7);
}

CASE(one_allocation_in_several_types, 1, 32, 128) {
  HIP_DYNAMIC_SHARED(char, bytes)
  auto* const words = reinterpret_cast<unsigned*>(bytes);
  words[t] = 0;
  reinterpret_cast<float*>(bytes)[t] = 1;
  words[t] |= 1;
  bytes[4 * t] = 2;
  assert(words[t] == 0x3F800002);
}

CASES_MAIN
