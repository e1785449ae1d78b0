// Bounds, alignment, limits and crashes.
#include "cases.hpp"

__global__ void fill_rows(int* /*data*/) {
  extern __shared__ float rows[][17];
  // finds: shared access out of bounds
  // says: the launch gave 2048 bytes
  // says: remedy: give the launch the size in bytes, padding included
  rows[threadIdx.x][16] = 1;
}
HOST_CASE(dynamic_overrun) {
  hipLaunchKernelGGL(fill_rows, 1, 32, sizeof(float) * 32 * (bad ? 16 : 17), nullptr, zeros());
}

CASE(before_the_start, 1, 32, 128) {
  HIP_DYNAMIC_SHARED(int, slots)
  // finds: shared access out of bounds
  // says: remedy: the index is negative
  if (bad || t > 0) slots[t - 1] = 1;
}

CASE(last_byte_missing, 1, 32, bad ? 127 : 128) {
  HIP_DYNAMIC_SHARED(int, slots)
  // finds: shared access out of bounds
  slots[t] = 1;
}

CASE(into_the_next_static_array, 1, 32, 0) {
  __shared__ int first[32], second[32];
  first[t] = second[t] = 1;
  __syncthreads();
  const int* const pointer = first;
  // finds: shared access out of bounds
  // says: offset 128 of static shared 'first', which has 128 bytes
  // says: remedy: enlarge the array or mend the index
  data[t] = pointer[bad ? t + 1 : t] + second[t];
}

CASE(inner_index, 1, 1, 0) {
  __shared__ int tile[32][32];
  // finds: array index out of bounds
  // says: uses index 40 of an array 'int [32]'
  // says: remedy: enlarge the array or mend the index
  tile[0][bad ? 40 : 8] = 1;
}

struct Bins {
  int counts[4];
  int total;
};
CASE(into_the_next_member, 1, 1, 0) {
  // finds: array index out of bounds
  reinterpret_cast<Bins*>(data)->counts[bad ? 4 : 3] = 1;
}

CASE(inner_index_of_structs, 1, 1, 0) {
  __shared__ float2 tile[4][4];
  // finds: array index out of bounds
  tile[0][bad ? 4 : 3] = make_float2(1, 2);
}

CASE(inner_index_of_an_atomic, 1, 1, 0) {
  __shared__ int counts[4][4];
  counts[0][3] = counts[1][0] = 0;
  // finds: array index out of bounds
  atomicAdd(&counts[0][bad ? 4 : 3], 1);
}

CASE(local_array, 1, 1, 0) {
  int window[4] = {};
  // finds: array index out of bounds
  for (int k = 0; k < (bad ? 5 : 4); ++k) *data += window[k];
}

__device__ void clear(int* values, int count) {
  // finds: array index out of bounds
  // says: offset 12 of local array 'scratch', which has 12 bytes
  for (int k = 0; k < count; ++k) values[k] = 0;
}
CASE(local_array_through_a_pointer, 1, 1, 0) {
  int before[2] = {1, 2}, scratch[3];
  clear(scratch, bad ? 4 : 3);
  *data = scratch[0] + before[1];
}

CASE(spare_threads, 3, 96, 0) {
  // finds: global access out of bounds
  // says: it is allocated here, and the access ends 4 bytes after it
  // says: remedy: test the index against the size
  if (bad || i < 256) data[i] = 1;
}

__global__ void fill(int* out) {
  // finds: global access out of bounds
  // says: of device allocation 'counted', which has 128 bytes
  // says: remedy: hipMalloc counts bytes
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
HOST_CASE(elements_not_bytes) {
  int* counted = nullptr;
  hipMalloc(reinterpret_cast<void**>(&counted), bad ? 128 : 128 * sizeof(int));
  hipLaunchKernelGGL(fill, 2, 64, 0, nullptr, counted);
}

CASE(halo, 1, 32, 0) {
  // finds: global access out of bounds
  // says: the access starts 4 bytes before it
  // says: remedy: the index is negative
  if (bad || t > 0) data[128 + t] = data[t - 1];
}

CASE(stride_too_long, 1, 32, 0) {
  // finds: global access out of bounds
  // says no remedy
  data[t * (bad ? 100 : 8)] = 1;
}

CASE(wild, 1, 1, 0) {
  // finds: global access out of bounds
  // says no remedy
  data[bad ? std::size_t{1} << 40 : 0] = 1;
}

__global__ void touch_freed(int* out) {
  // finds: global access out of bounds
  // says: it is freed here
  // says: remedy: free it only after its last use
  *out = 1;
}
HOST_CASE(use_after_free) {
  int* const data = zeros();
  if (bad) hipFree(data);
  zeros();
  hipLaunchKernelGGL(touch_freed, 1, 1, 0, nullptr, data);
  require(hipDeviceSynchronize() == (bad ? hipErrorLaunchFailure : hipSuccess) || bad);
}

CASE(kernel_malloc, 2, 4, 0) {
  auto* const own = static_cast<int*>(malloc(2 * sizeof(int)));
  auto* const more = new int[2]{1, 2};
  // finds: global access out of bounds
  own[bad ? 2 : 1] = more[1];
  data[i] = own[1];
  delete[] more;
  free(own);
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int table[4];
CASE(beyond_a_constant, 1, 1, 0) {
  // finds: global access out of bounds
  // says: __constant__ variable 'weights', which has 16 bytes
  *data = weights[bad ? 4 : 3];
}
CASE(write_to_a_constant, 1, 1, 0) {
  // finds: write to constant memory
  // says: remedy: declare it __device__
  (bad ? weights : table)[t] = 1;
}

CASE(misaligned_shared, 1, 1, 32) {
  HIP_DYNAMIC_SHARED(int, slots)
  // finds: misaligned access
  // says: remedy: put the widest type first
  *reinterpret_cast<double*>(slots + (bad ? 1 : 2)) = 1;
}

CASE(misaligned_global, 1, 1, 0) {
  // finds: misaligned access
  // says: remedy: move single elements up to the first multiple of 16 bytes
  const int4 vector = *reinterpret_cast<int4*>(data + (bad ? 2 : 4));
  data[0] = vector.x + vector.y + vector.z + vector.w;
}

__global__ void __launch_bounds__(64, 2) bounded();
__global__ void bounded() {}
HOST_CASE(beyond_launch_bounds) {
  // finds: launch refused
  // says: __launch_bounds__ allow 64
  // says: remedy: launch smaller blocks
  hipLaunchKernelGGL(bounded, 1, bad ? 65 : 64, 0, nullptr);
  require((hipGetLastError() != hipSuccess) == bad);
}

#ifdef HIP_CPU_RUNTIME  // No GPU compiler would take these.
__global__ void large_static() {
  __shared__ char first[40000], second[40000];
  first[0] = second[0] = 1;
}
__global__ void large_dynamic() {
  HIP_DYNAMIC_SHARED(char, both)
  both[79999] = 1;
}
HOST_CASE(static_after_an_opt_in) {
  const auto kernel = bad ? large_static : large_dynamic;
  hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, 80000);
  // finds: launch refused
  // says: remedy: make the arrays dynamic, and opt in
  hipLaunchKernelGGL(kernel, 1, 1, bad ? 0 : 80000, nullptr);
}

void plain_function() {}
HOST_CASE(not_a_kernel) {
  // finds: launch refused
  // says: remedy: mark the function __global__
  hipLaunchKernelGGL(bad ? plain_function : bounded, 1, 1, 0, nullptr);
}
#endif

__global__ void one_static_variable(int* out) {
  __shared__ int value;
  if (threadIdx.x == 0) *out = value = 1;
}
HOST_CASE(static_plus_dynamic) {
  // finds: launch refused
  // says: remedy: ask for less, or opt in
  hipLaunchKernelGGL(one_static_variable, 1, 1, bad ? 49152 : 49148, nullptr, zeros());
}
HOST_CASE(block_too_large) {
  // finds: launch refused
  // says: remedy: change the grid or the block
  hipLaunchKernelGGL(one_static_variable, 1, bad ? 1025 : 1024, 0, nullptr, zeros());
}

CASE(null_pointer, 2, 4, 0) {
  // finds: kernel crashed
  // says: block (1, 0, 0), thread (2, 0, 0) writes through a null pointer
  (bad && i == 6 ? nullptr : data)[i] = 1;
}

CASE(division_by_zero, 2, 4, 0) {
  // finds: kernel crashed
  // says: block (1, 0, 0), thread (1, 0, 0) divides by zero
  data[i] = 10 % (bad ? i - 5 : 3);
}

CASE(failed_assert, 1, 4, 0) {
  // finds: kernel crashed
  // says: thread (3, 0, 0) fails assert(!bad || t < 3)
  assert(!bad || t < 3);
}

CASE(trap, 1, 1, 0) {
  // finds: kernel crashed
  if (bad) __trap();
}

__device__ int depth(int n) {
  // finds: kernel crashed
  // says: overflows its stack
  return n == 0 ? 0 : 1 + depth(n - 1);
}
CASE(runaway_recursion, 1, 1, 0) {
  *data = depth(bad ? -1 : 10);
}

CASES_MAIN
