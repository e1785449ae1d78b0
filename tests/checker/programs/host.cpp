// Misused calls, host and device confused, and streams.
#include <algorithm>
#include <memory>
#include <numeric>

#include "cases.hpp"

HOST_CASE(copy_too_long) {
  int host[512] = {};
  // finds: API call misused
  // says: it spans 2048 bytes, and its destination has 1024
  // says: remedy: give the call and the allocation the same size
  hipMemcpy(zeros(), host, bad ? 2048 : 1024, hipMemcpyHostToDevice);
}

HOST_CASE(copy_too_long_for_the_host) {
  std::vector<int> host(bad ? 64 : 256);
  // finds: API call misused
  hipMemcpy(zeros(), host.data(), 1024, hipMemcpyHostToDevice);
}

HOST_CASE(copy_too_long_for_a_variable) {
  int array[4] = {};
  int* pointer = array;
  int* const data = zeros();
  // finds: API call misused
  // says: its source has 16
  hipMemcpy(data, array, bad ? 20 : 16, hipMemcpyHostToDevice);
  // finds: API call misused
  if (bad) hipMemcpy(&pointer, data, 16, hipMemcpyDeviceToHost);
  hipMemcpy(pointer, zeros(), 16, hipMemcpyDeviceToHost);
}

HOST_CASE(wrong_direction) {
  int host[8] = {};
  // finds: API call misused
  // says: remedy: mend the direction
  hipMemcpy(host, zeros(), sizeof host, bad ? hipMemcpyHostToDevice : hipMemcpyDeviceToHost);
}

HOST_CASE(fill_too_long) {
  // finds: API call misused
  hipMemset(zeros() + 1, 0, bad ? 1024 : 1020);
}

HOST_CASE(second_free) {
  int* const data = zeros();
  hipFree(data);
  // finds: API call misused
  // says: remedy: free each allocation once
  if (bad) hipFree(data);
}

HOST_CASE(free_from_the_middle) {
  // finds: API call misused
  // says: remedy: free the pointer that the allocation returned
  hipFree(zeros() + (bad ? 1 : 0));
}

HOST_CASE(free_of_another_kind) {
  int* pinned = nullptr;
  hipHostMalloc(&pinned, 4);
  // finds: API call misused
  // says: remedy: free pinned memory with hipFreeHost
  bad ? hipFree(pinned) : hipFreeHost(pinned);
  // finds: API call misused
  // says: remedy: free it with hipFree
  bad ? free(zeros()) : static_cast<void>(hipFree(zeros()));
}

HOST_CASE(address_forgotten) {
  int* data = nullptr;
  // finds: API call misused
  // says: remedy: pass the address of a variable
  hipMalloc(bad ? reinterpret_cast<int**>(data) : &data, 4);
}

HOST_CASE(answers_are_no_faults) {
  void* huge = nullptr;
  require(hipMalloc(&huge, std::size_t{1} << 60) == hipErrorOutOfMemory);
}

HOST_CASE(destroyed_stream) {
  hipStream_t stream = nullptr;
  hipStreamCreate(&stream);
  if (bad) hipStreamDestroy(stream);
  // finds: API call misused
  // says: this stream was destroyed
  hipStreamSynchronize(stream);
}

HOST_CASE(second_gpu) {
  // finds: API call misused
  // says: several GPUs are not modelled
  // says: remedy: use the devices that hipGetDeviceCount reports
  hipSetDevice(bad ? 1 : 0);
}

__constant__ int weights[4];
__device__ int counters[4];
HOST_CASE(symbols) {
  const int host[5] = {};
  // finds: API call misused
  // says: it spans 20 bytes, and its symbol has 16
  hipMemcpyToSymbol(HIP_SYMBOL(weights), host, bad ? 20 : 16);
  // finds: API call misused
  // says: remedy: name the variable itself
  bad ? hipMemcpyToSymbol(&weights, host, 16) : hipMemcpyToSymbol(weights, host, 16);
  // finds: API call misused
  // says: remedy: leave the direction out
  hipMemcpyToSymbol(weights, host, 16, 0, bad ? hipMemcpyDeviceToHost : hipMemcpyHostToDevice);
  // finds: API call misused
  // says: remedy: copy a variable with hipMemcpyToSymbol
  if (bad) hipMemcpy(weights, host, 16, hipMemcpyHostToDevice);
  // finds: host access to device memory
  // says: remedy: copy with hipMemcpyToSymbol
  bad ? counters[0] = 1 : hipMemcpyToSymbol(counters, host, 4);
}

__global__ void set(int* out, int value) {
  out[threadIdx.x] = value;
}
HOST_CASE(symbol_as_an_argument) {
  void* address = counters;
  if (!bad) address = zeros();
  // finds: kernel is given a host address
  hipLaunchKernelGGL(set, 1, 1, 0, nullptr, static_cast<int*>(address), 1);
  if (bad) hipGetSymbolAddress(&address, counters);
  hipDeviceSynchronize();
  hipLaunchKernelGGL(set, 1, 1, 0, nullptr, static_cast<int*>(address), 1);
}

HOST_CASE(host_touches_device_memory) {
  int host[4] = {};
  int* const data = zeros();
  // finds: host access to device memory
  // says: remedy: work on a host array
  (bad ? data : host)[1] = 1;
  // finds: host access to device memory
  bad ? static_cast<void>(memcpy(host, data, 4)) : static_cast<void>(first_of(data));
}

__global__ void read_array(int* out, const int* in) {
  // finds: global access out of bounds
  // says: it is host memory
  // says: remedy: give the kernel memory from hipMalloc
  *out = *in;
}
HOST_CASE(host_array) {
  const std::vector<int> host(4);
  hipLaunchKernelGGL(read_array, 1, 1, 0, nullptr, zeros(), bad ? host.data() : zeros());
  require((hipDeviceSynchronize() != hipSuccess) == bad);
}

__global__ void read_constants(int* out, const int* in) {
  constexpr int own[] = {1, 2, 3};
  const char* const letters = "abc";
  *out = own[threadIdx.x] + letters[threadIdx.x];
  // finds: global access out of bounds
  out[1] = in[threadIdx.x];
}
HOST_CASE(const_host_array) {
  static const int host[] = {1, 2, 3};
  hipLaunchKernelGGL(read_constants, 1, 1, 0, nullptr, zeros(), bad ? host : zeros());
}

HOST_CASE(unregistered_memory) {
  const auto host = std::make_unique<int[]>(32);
  int* mapped = nullptr;
  if (!bad) hipHostRegister(host.get(), 32 * sizeof(int), hipHostRegisterMapped);
  // finds: API call misused
  // says: call hipHostRegister first
  if (hipHostGetDevicePointer(&mapped, host.get(), 0) != hipSuccess) return;
  hipLaunchKernelGGL(set, 1, 32, 0, nullptr, mapped, 5);
  hipDeviceSynchronize();
  require(host[31] == 5 && hipHostUnregister(host.get()) == hipSuccess);
}

HOST_CASE(managed_read_too_early) {
  int* data = nullptr;
  hipMallocManaged(&data, 64 * sizeof(int));
  hipLaunchKernelGGL(set, 1, 32, 0, nullptr, data, 7);
  data[32] = 1;  // No kernel touches this one.
  if (!bad) hipDeviceSynchronize();
  // finds: race on global memory
  // says: remedy: launches and async copies return at once
  require(data[0] == 7);
  // finds: host access out of bounds
  data[bad ? 64 : 63] = 1;
}

HOST_CASE(async_copy_read_too_early) {
  int* pinned = nullptr;
  hipHostMalloc(&pinned, 1024);
  hipMemcpyAsync(pinned, zeros(), 1024, hipMemcpyDeviceToHost);
  if (!bad) hipStreamSynchronize(nullptr);
  // finds: race on global memory
  require(pinned[5] == 0);
}

__global__ void twice(int* data) {
  // finds: race on global memory
  // says: work in another stream
  // says: remedy: use one stream for both, or order the streams with hipStreamWaitEvent
  data[threadIdx.x] *= 2;
}
HOST_CASE(two_streams) {
  int* const data = zeros();
  hipStream_t first = nullptr;
  hipStream_t second = nullptr;
  hipEvent_t done = nullptr;
  hipStreamCreate(&first);
  hipStreamCreate(&second);
  hipEventCreate(&done);
  hipLaunchKernelGGL(set, 1, 32, 0, first, data, 3);
  hipLaunchKernelGGL(set, 1, 32, 0, second, data + 32, 4);
  hipEventRecord(done, first);
  if (!bad) hipStreamWaitEvent(second, done, 0);
  hipLaunchKernelGGL(twice, 1, 32, 0, second, data);
  require(first_of(data) == 6 || bad);
}

HOST_CASE(copy_overtakes_a_stream) {
  int* const data = zeros();
  int host = 0;
  hipStream_t stream = nullptr;
  hipDeviceSynchronize();
  hipStreamCreateWithFlags(&stream, bad ? hipStreamNonBlocking : hipStreamDefault);
  hipLaunchKernelGGL(set, 1, 32, 0, stream, data, 3);
  // finds: race on global memory
  hipMemcpy(&host, data, sizeof host, hipMemcpyDeviceToHost);
}

__global__ void increment(int* data) {
  // finds: race on global memory
  ++*data;
}
HOST_CASE(stream_overtakes_a_fill) {
  hipStream_t stream = nullptr;
  hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
  hipLaunchKernelGGL(increment, 1, 1, 0, bad ? stream : nullptr, zeros());
}

hipStream_t new_stream(unsigned flags = hipStreamDefault) {
  hipStream_t stream = nullptr;
  hipStreamCreateWithFlags(&stream, flags);
  return stream;
}
int* managed_zeros() {
  int* data = nullptr;
  hipMallocManaged(&data, 1024);
  hipMemset(data, 0, 1024);
  hipDeviceSynchronize();
  return data;
}

__global__ void decrement(int* data) {
  // finds: race on global memory
  --*data;
}
HOST_CASE(stream_overtakes_a_staged_copy) {
  int* const data = zeros();
  const int host = 1;
  hipMemcpy(data, &host, sizeof host, hipMemcpyHostToDevice);
  hipLaunchKernelGGL(decrement, 1, 1, 0, new_stream(bad ? hipStreamNonBlocking : 0), data);
}

HOST_CASE(staged_copy_waits_for_earlier_work) {
  int* const data = managed_zeros();
  int* const other = zeros();
  const int host = 1;
  hipLaunchKernelGGL(set, 1, 1, 0, nullptr, data, 7);
  hipMemcpy(other, &host, sizeof host, hipMemcpyHostToDevice);
  require(*data == 7);
}

HOST_CASE(query_is_no_wait) {
  int* const data = managed_zeros();
  hipStream_t stream = new_stream();
  hipLaunchKernelGGL(set, 1, 1, 0, stream, data, 7);
  for (volatile int i = 0; i < 3; i = i + 1) hipStreamQuery(stream);
  require(hipStreamQuery(stream) == hipErrorNotReady && hipPeekAtLastError() == hipSuccess);
  while (!bad && hipStreamQuery(stream) == hipErrorNotReady) continue;
  // finds: race on global memory
  require(*data == 7);
}

HOST_CASE(polled_event_covers_what_came_before) {
  int* const data = managed_zeros();
  hipEvent_t event = nullptr;
  hipEventCreate(&event);
  require(hipEventQuery(event) == hipSuccess);
  hipLaunchKernelGGL(set, 1, 1, 0, nullptr, data, 7);
  hipEventRecord(event);
  hipLaunchKernelGGL(set, 1, 1, 0, nullptr, data + 1, 7);
  while (hipEventQuery(event) != hipSuccess) continue;
  require(hipEventQuery(event) == hipSuccess);
  // finds: race on global memory
  require(data[bad ? 1 : 0] == 7);
}

HOST_CASE(async_fill_does_not_wait) {
  int* const data = managed_zeros();
  bad ? hipMemsetAsync(data, 0, 4) : hipMemset(data, 0, 4);
  // finds: race on global memory
  require(*data == 0);
}

HOST_CASE(free_of_null_does_not_wait) {
  int* const data = managed_zeros();
  int* const other = zeros();
  hipLaunchKernelGGL(set, 1, 1, 0, nullptr, data, 7);
  hipFree(bad ? nullptr : other);
  // finds: race on global memory
  require(*data == 7);
}

HOST_CASE(free_of_a_streams_memory_does_not_wait) {
  hipStream_t stream = new_stream();
  int* data = nullptr;
  hipMallocAsync(&data, 4, stream);
  hipStreamSynchronize(stream);
  hipLaunchKernelGGL(set, 1, 1, 0, stream, data, 7);
  if (!bad) hipStreamSynchronize(stream);
  // finds: race on global memory
  // says: remedy: free memory from hipMallocAsync with hipFreeAsync
  hipFree(data);
}

HOST_CASE(host_function_calls_the_runtime) {
  const hipHostFn_t release = [](void* data) {
    // finds: API call misused
    // says: host function
    if (data != nullptr) hipFree(data);
  };
  hipLaunchHostFunc(nullptr, release, bad ? zeros() : nullptr);
}

HOST_CASE(copy_overlaps_itself) {
  int* const data = zeros();
  // finds: API call misused
  // says: overlap
  hipMemcpy(data + (bad ? 3 : 4), data, 16, hipMemcpyDeviceToDevice);
  // finds: API call misused
  hipMemcpy2D(data + (bad ? 5 : 4), 32, data, 32, 16, 4, hipMemcpyDeviceToDevice);
}

HOST_CASE(stream_ends_with_a_reset) {
  hipStream_t stream = new_stream();
  hipStreamSynchronize(hipStreamPerThread);
  hipDeviceReset();
  require(hipStreamSynchronize(hipStreamPerThread) == hipSuccess);
  // finds: API call misused
  // says: this stream ended when the device was reset
  hipStreamSynchronize(bad ? stream : new_stream());
}

__global__ void claim(bool truth) {
  // finds: kernel crashed
  assert(truth);
}
HOST_CASE(failed_assert_has_its_own_error) {
  hipLaunchKernelGGL(claim, 1, 1, 0, nullptr, !bad);
  require(hipDeviceSynchronize() == (bad ? hipErrorAssert : hipSuccess));
}

__global__ void count_blocks_of_3_mib(int* count) {
  void* blocks[8] = {};
  int made = 0;
  while (made < 8 && (blocks[made] = malloc(3 << 20)) != nullptr) ++made;
  for (void* const block : blocks) free(block);
  *count = made;
}
HOST_CASE(kernels_heap_has_a_limit) {
  for (const std::size_t mib : {8, 16}) {
    hipDeviceReset();
    if (mib != 8) hipDeviceSetLimit(hipLimitMallocHeapSize, mib << 20);
    std::size_t limit = 0;
    hipDeviceGetLimit(&limit, hipLimitMallocHeapSize);
    int* const count = zeros();
    hipLaunchKernelGGL(count_blocks_of_3_mib, 1, 1, 0, nullptr, count);
    require(limit == mib << 20 && first_of(count) == static_cast<int>(mib / 3));
  }
  // finds: API call misused
  // says: remedy: set the heap's size before the first launch
  if (bad) hipDeviceSetLimit(hipLimitMallocHeapSize, 1 << 20);
}

int* ones_in_first(unsigned count, hipError_t (*allocate)(int**, std::size_t) = hipMalloc) {
  int* data = nullptr;
  allocate(&data, 1024);
  hipLaunchKernelGGL(set, 1, count, 0, nullptr, data, 1);
  hipDeviceSynchronize();
  return data;
}
HOST_CASE(tail_of_the_result_is_unset) {
  std::vector<int> host(256);
  hipMemcpy(host.data(), ones_in_first(bad ? 255 : 256), 1024, hipMemcpyDeviceToHost);
  const std::vector<int> copy = host;
  int sum = 0;
  // finds: uninitialised read of global memory
  // says: which neither the host nor a kernel has written
  // says: it is copied here
  for (const int value : copy) sum += value;
  require(bad || sum == 256);
}

HOST_CASE(unset_result_in_managed_and_pinned_memory) {
  const int* const managed =
      ones_in_first(4, [](int** data, std::size_t bytes) { return hipMallocManaged(data, bytes); });
  // finds: uninitialised read of global memory
  // says: the host reads 4 bytes at offset 16
  std::printf("%.0s%d\n", "", managed[bad ? 4 : 3]);
  int* pinned = nullptr;
  hipHostMalloc(&pinned, 1024);
  hipMemcpy(pinned, ones_in_first(4), 1024, hipMemcpyDeviceToHost);
  // finds: uninitialised read of global memory
  require(pinned[bad ? 4 : 3] != 2);
}

HOST_CASE(unset_bytes_are_moved_and_overwritten) {
  std::vector<int> host(256), every_other(128);
  hipMemcpy(host.data(), ones_in_first(4), 1024, hipMemcpyDeviceToHost);
  for (std::size_t i = 0; i < 128; ++i) every_other[i] = host[2 * i];
  int sum = 0;
  for (std::size_t i = 0; i < 256; ++i) {
    const int value = host[i];
    if (i < 4 || every_other[0] != 1) sum += value;
  }
  host[4] = static_cast<int>(0xCDCDCDCD);
  std::sscanf("0", "%d", &host[5]);
  require(sum == 4 && std::accumulate(host.begin(), host.begin() + 6, 0LL) < 0);
}

struct Hit {
  bool found;
  double distance;
};
__global__ void search(Hit* hits) {
  hits[threadIdx.x].found = threadIdx.x % 2 == 0;
  if (threadIdx.x % 2 == 0) hits[threadIdx.x].distance = 1;
}
[[gnu::noinline]] double distance_of(Hit hit) {
  return hit.found ? hit.distance + 1 : 0;
}
HOST_CASE(padding_and_unused_members) {
  Hit* hits = nullptr;
  std::vector<Hit> host(8);
  hipMalloc(&hits, 8 * sizeof(Hit));
  hipLaunchKernelGGL(search, 1, 8, 0, nullptr, hits);
  hipMemcpy(host.data(), hits, 8 * sizeof(Hit), hipMemcpyDeviceToHost);
  double sum = 0;
  for (const Hit hit : host) sum += distance_of(hit) + (hit.found ? hit.distance * 2 : 0);
  require(sum == 16);
  std::reverse(host.begin(), host.end());
}

__global__ void publish(int* data, volatile int* flag, bool fences) {
  for (int round = 0; round < 2; ++round) {
    data[round * 64 + threadIdx.x] = 7;
    if (fences) __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0) *flag = round + 1;
  }
}
HOST_CASE(host_polls_a_flag) {
  int* const data = managed_zeros();
  volatile int* const flag = managed_zeros();
  hipLaunchKernelGGL(publish, 1, 64, 0, nullptr, data, flag, true);
  while (*flag < 1) continue;
  // finds: race on global memory
  require(data[bad ? 64 : 63] == 7);
  while (*flag < 2) continue;
  require(data[127] == 7);
  *flag = 0;
  hipLaunchKernelGGL(publish, 1, 64, 0, nullptr, data, flag, !bad);
  while (*flag < 2) continue;
  // finds: race on global memory
  require(data[5] == 7);
}

HOST_CASE(host_reads_a_flag_once) {
  volatile int* const flag = managed_zeros();
  hipLaunchKernelGGL(publish, 1, 64, 0, nullptr, zeros(), flag, true);
  if (!bad) hipDeviceSynchronize();
  // finds: race on global memory
  require(*flag == 2 || bad);
}

__global__ void count_beside_the_host(int* count, bool for_the_system) {
  for_the_system ? atomicAdd_system(count, 1) : atomicAdd(count, 1);
}
HOST_CASE(host_and_kernel_count_together) {
  int* const count = managed_zeros();
  hipLaunchKernelGGL(count_beside_the_host, 2, 2, 0, nullptr, count, !bad);
  // finds: race on global memory
  __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
  hipDeviceSynchronize();
  require(*count == 5);
}

__global__ void count_finished_blocks(int* data, int* count) {
  data[blockIdx.x * 4 + threadIdx.x] = 7;
  __syncthreads();
  if (threadIdx.x != 0) return;
  __hip_atomic_fetch_add(count, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}
HOST_CASE(host_polls_a_count) {
  int* const data = managed_zeros();
  int* const count = managed_zeros();
  hipLaunchKernelGGL(count_finished_blocks, 3, 4, 0, nullptr, data, count);
  while (__atomic_load_n(count, __ATOMIC_ACQUIRE) < (bad ? 2 : 3)) continue;
  // finds: race on global memory
  require(std::accumulate(data, data + 12, 0) == 84);
}

CASES_MAIN
