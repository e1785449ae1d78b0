// Misused calls, host and device confused, and streams.
#include <memory>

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

CASES_MAIN
