// One fault per kernel. The test requires exactly the findings that the comments name, each at the
// line after its comment. The program itself ignores every error, and exits with 0.
#include <hip/hip_runtime.h>

#include <cstring>
#include <utility>

extern __shared__ float dynamic[];

__global__ void two_dimensions(float* /*out*/) {
  extern __shared__ float rows[][17];
  // finds: shared access out of bounds
  rows[threadIdx.x][16] = 1;
}

__global__ void before_the_start(float* /*out*/) {
  // finds: shared access out of bounds
  dynamic[static_cast<int>(threadIdx.x) - 1] = 1;
}

__global__ void last_byte_missing(float* /*out*/) {
  // finds: shared access out of bounds
  dynamic[threadIdx.x] = 1;
}

__global__ void into_the_next_static_array(float* out) {
  __shared__ float first[32];
  __shared__ float second[32];
  first[threadIdx.x] = second[threadIdx.x] = 1;
  __syncthreads();
  // finds: shared access out of bounds
  out[threadIdx.x] = first[threadIdx.x + 1] + second[threadIdx.x];
}

__global__ void overrun_by_memset(float* /*out*/) {
  __shared__ char bytes[8];
  // finds: shared access out of bounds
  memset(bytes, 0, 9 + threadIdx.x);
}

__global__ void past_the_allocation(float* out) {
  // finds: global access out of bounds
  out[threadIdx.x + 33] = 1;
}

__global__ void wild_write(float* out) {
  // finds: global access out of bounds
  out[std::size_t{1} << 40] = 1;
}

__global__ void host_pointer(float* out) {
  // finds: global access out of bounds
  out[0] = 1;
}

__global__ void freed_pointer(float* out) {
  // finds: global access out of bounds
  out[0] = 1;
}

__global__ void read_after_write(float* out) {
  __shared__ float slots[33];
  slots[threadIdx.x] = 1;
  // finds: race on shared memory
  out[threadIdx.x] = slots[threadIdx.x / 2];
}

__global__ void write_after_read(float* out) {
  __shared__ float slots[32];
  slots[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = slots[31];
  // finds: race on shared memory
  slots[threadIdx.x] = 1;
}

__global__ void two_writers(float* /*out*/) {
  extern __shared__ unsigned slot[];
  // finds: race on shared memory
  slot[0] = threadIdx.x;
}

__global__ void one_byte_of_overlap(float* out) {
  if (threadIdx.x == 0) dynamic[0] = 1;
  __syncthreads();
  if (threadIdx.x == 0) reinterpret_cast<char*>(dynamic)[3] = 0;
  // finds: race on shared memory
  if (threadIdx.x == 1) out[0] = dynamic[0];
}

__global__ void race_inside_the_standard_library(float* /*out*/) {
  __shared__ unsigned slots[32];
  slots[threadIdx.x] = threadIdx.x;
  __syncthreads();
  // finds: race on shared memory
  std::swap(slots[threadIdx.x], slots[31 - threadIdx.x]);
}

__global__ void written_by_an_earlier_block(float* out) {
  __shared__ float slots[32];
  if (blockIdx.x == 0) slots[threadIdx.x] = 1;
  __syncthreads();
  // finds: uninitialised read of shared memory
  out[threadIdx.x] = slots[threadIdx.x];
}

__global__ void vector_partly_written(float* out) {
  __shared__ float4 slot;
  if (threadIdx.x == 0) slot.x = slot.y = slot.z = 1;
  __syncthreads();
  // finds: uninitialised read of shared memory
  const float4 copy = slot;
  out[0] = copy.x;
}

__global__ void different_barriers(float* out) {
  if (threadIdx.x < 16) {
    // finds: barrier not reached by every thread
    __syncthreads();
  } else {
    out[threadIdx.x] = 1;
    __syncthreads();
  }
}

__global__ void uneven_loop(float* /*out*/) {
  // finds: barrier not reached by every thread
  for (unsigned i = threadIdx.x; i < 40; i += 32) __syncthreads();
}

__global__ void misaligned_vector(float* out) {
  // finds: misaligned access
  *reinterpret_cast<float4*>(out + 2) = make_float4(1, 2, 3, 4);
}

__global__ void one_static_variable(float* out) {
  __shared__ float value;
  value = 1;
  out[0] = value;
}

__global__ void atomic(float* out) {
  // finds: the checker cannot model atomics
  __atomic_fetch_add(reinterpret_cast<int*>(out), 1, __ATOMIC_RELAXED);
}

__device__ float variable;
__global__ void device_variable(float* /*out*/) {
  // finds: the checker cannot model __device__ variables
  variable = 1;
}

int main() {
  float on_host[1];
  float* out = nullptr;
  float* freed = nullptr;
  if (hipMalloc(&out, 256) != hipSuccess || hipMalloc(&freed, 256) != hipSuccess ||
      hipFree(freed) != hipSuccess)
    return 2;

  two_dimensions<<<1, 32, sizeof(float) * 32 * 16>>>(out);
  before_the_start<<<1, 32, 128>>>(out);
  last_byte_missing<<<1, 32, 127>>>(out);
  host_pointer<<<1, 1>>>(on_host);
  freed_pointer<<<1, 1>>>(freed);
  for (int repeat = 0; repeat < 2; ++repeat) {
    for (const auto kernel :
         {into_the_next_static_array, overrun_by_memset, past_the_allocation, wild_write,
          read_after_write, write_after_read, two_writers, one_byte_of_overlap,
          race_inside_the_standard_library, written_by_an_earlier_block, vector_partly_written,
          different_barriers, uneven_loop, misaligned_vector, atomic, device_variable}) {
      kernel<<<2, 32, 128>>>(out);
    }
  }
  // finds: launch refused
  one_static_variable<<<1, 1, 49152>>>(out);
  // finds: launch refused
  one_static_variable<<<1, 1025>>>(out);
  // finds: launch refused
  hipLaunchKernelGGL(one_static_variable, dim3(1, 65536), 1, 0, nullptr, out);
}
