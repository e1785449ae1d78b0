// Where a program must meet the rules of the vendors' compilers and runtimes.
#include <vector>

#include "cases.hpp"

__host__ __device__ int side() {
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
  return 1;
#else
  return 2;
#endif
}
__global__ void ask_for_the_side(int* out) {
  *out = side();
}
HOST_CASE(each_side_takes_its_own_branch) {
  int* const out = zeros();
  hipLaunchKernelGGL(ask_for_the_side, 1, 1, 0, nullptr, out);
  require(first_of(out) == 1 && side() == 2);
}

CASE(overrun_on_the_device_side_only, 1, 1, 0) {
#ifdef __HIP_DEVICE_COMPILE__
  // finds: global access out of bounds
  data[bad ? 256 : 255] = 1;
#endif
}

// It has no copy constructor of its own, and relies on the one that compilers leave out.
struct Owner {
  int* data = zeros();
  ~Owner() { hipFree(data); }
};
Owner make_owner() {
  Owner owner;
  hipMemset(owner.data, 1, 1);
  return owner;
}
HOST_CASE(owner_returned_by_name) {
  require(first_of(make_owner().data) == 1);
}

__global__ void set_all(int* out) {
  out[threadIdx.x] = 42;
}

hipStream_t new_stream() {
  hipStream_t stream = nullptr;
  hipStreamCreate(&stream);
  return stream;
}

HOST_CASE(freed_on_another_stream) {
  hipStream_t stream = new_stream();
  int* data = nullptr;
  hipMallocAsync(&data, 128, stream);
  hipLaunchKernelGGL(set_all, 1, 32, 0, stream, data);
  // finds: race on global memory
  hipFreeAsync(data, bad ? new_stream() : stream);
}

HOST_CASE(copy_within_the_device_does_not_wait) {
  int* const from = zeros();
  int* const to = zeros();
  int* answer = nullptr;
  hipMallocManaged(&answer, sizeof *answer);
  hipLaunchKernelGGL(set_all, 1, 1, 0, nullptr, answer);
  hipMemcpy(to, from, sizeof *to, hipMemcpyDeviceToDevice);
  if (!bad) hipDeviceSynchronize();
  // finds: race on global memory
  require(*answer == 42);
}

HOST_CASE(async_copy_within_the_host_waits) {
  int* from = nullptr;
  int* to = nullptr;
  hipHostMalloc(&from, sizeof *from);
  hipHostMalloc(&to, sizeof *to);
  *from = 5;
  hipMemcpyAsync(to, from, sizeof *to, hipMemcpyHostToHost, new_stream());
  require(*to == 5);
}

HOST_CASE(timed_too_early) {
  hipEvent_t start = nullptr;
  hipEvent_t stop = nullptr;
  hipEventCreate(&start);
  hipEventCreate(&stop);
  hipEventRecord(start);
  hipLaunchKernelGGL(set_all, 1, 32, 0, nullptr, zeros());
  hipEventRecord(stop);
  if (!bad) hipEventSynchronize(stop);
  float milliseconds = 0;
  // finds: API call misused
  // says: hipEventSynchronize
  require(hipEventElapsedTime(&milliseconds, start, stop) == hipSuccess || bad);
}

constexpr int page_bytes = 1 << 26;
__global__ void mark_pages(char* pages, bool narrow) {
  const std::size_t offset = std::size_t{blockIdx.x} * page_bytes;
  // finds: global access out of bounds
  // says: 32
  (narrow ? pages[static_cast<int>(offset)] : pages[offset]) = 1;
}
HOST_CASE(offset_wraps) {
  constexpr std::size_t count = 48;
  char* pages = nullptr;
  require(hipMalloc(&pages, count * page_bytes) == hipSuccess);
  hipLaunchKernelGGL(mark_pages, count, 1, 0, nullptr, pages, bad);
  require(bad || first_of(pages + (count - 1) * page_bytes) == 1);
  hipFree(pages);
}

__global__ void copy_one(int* out, const int* in) {
  // finds: global access out of bounds
  // says: argument 2
  *out = *in;
}
HOST_CASE(vector_given_to_a_kernel) {
  const std::vector<int> host(4);
  hipLaunchKernelGGL(copy_one, 1, 1, 0, nullptr, zeros(), bad ? host.data() : zeros());
}

__global__ void read_a_tile(int* out) {
  __shared__ int tile[4][4];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  // finds: uninitialised read of shared memory
  // says: grid (1, 1, 1)
  // says: block (4, 1, 1)
  // says: 24
  out[threadIdx.y * 4 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
HOST_CASE(block_without_dim3) {
  const dim3 block = bad ? dim3(4) : dim3(4, 4);  // `(4, 4)` is 4.
  hipLaunchKernelGGL(read_a_tile, 1, block, 24, nullptr, zeros());
}

CASES_MAIN
