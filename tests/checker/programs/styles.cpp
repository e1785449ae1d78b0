// Sound code in many styles, none of which may raise a finding. It exits with its wrong results.
#include <hip/hip_runtime.h>

#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <type_traits>

#include "support/device_buffer.hpp"

extern __shared__ int at_file_scope[];

__global__ void arrays_alias(int* out) {
  extern __shared__ char bytes[];
  extern __shared__ float rows[][17];
  HIP_DYNAMIC_SHARED(double, doubles)
  const void* const start = at_file_scope;
  *out = static_cast<int>(start == bytes && start == rows && start == doubles);
}

namespace kernels {
namespace {

template <typename T, int count = 32>
__global__ void reverse(T* out, int scale = 1) {
  extern __shared__ __align__(16) unsigned char raw[];
  T* const slots = reinterpret_cast<T*>(raw);
  slots[threadIdx.x] = static_cast<T>(threadIdx.x * scale);
  __syncthreads();
  if (threadIdx.x == 30) *out = slots[count - 1 - threadIdx.x];
}

}  // namespace
}  // namespace kernels

__device__ void wait_for_the_block() {
  __syncthreads();
}

__global__ void reduce(int* out) {
  static __shared__ volatile int sums[64];
  sums[hipThreadIdx_x] = 1;
  for (unsigned half = 32; half > 0; half /= 2) {
    wait_for_the_block();
    if (threadIdx.x < half) sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + half];
  }
  if (threadIdx.x > 0) return;  // After the last barrier.
  *out = sums[0] / 64;
}

struct Padded {
  float number;
  char letter;
};

__global__ void neighbouring_bytes_flags_and_structs(int* out) {
  static constexpr char table[] = {1, 1};
  __shared__ char bytes[32];
  __shared__ bool flag;
  __shared__ Padded structs[32];
  bytes[threadIdx.x] = table[threadIdx.x % 2];
  flag = true;
  structs[threadIdx.x].number = 1;
  structs[threadIdx.x].letter = 1;
  __syncthreads();
  const Padded other = structs[31 - threadIdx.x];
  char local[4];
  memcpy(local, bytes + 3, sizeof local);
  *out = static_cast<int>(flag) * other.letter * local[3];
}

__global__ void at_the_limit(int* out) {
  __shared__ int value;
  value = 1;
  at_file_scope[12283] = value;
  *out = at_file_scope[12283];
}

#define LAUNCH(kernel, threads) (kernel)<<<1, (threads)>>>(out)

int main() try {
  const DeviceBuffer<int> result(1);
  int* const out = result.data();
  int wrong = 0;
  const auto expect_one = [&] {
    HIP_CHECK(hipGetLastError());
    wrong += static_cast<int>(copy_to_host(out, 1)[0] != 1);
    HIP_CHECK(hipMemset(out, 0, sizeof *out));
  };

  // clang-format off
  arrays_alias<<<1, 1, 1'024>>>(out); expect_one();
  kernels::reverse<<<1, 32, 128>>>(out); expect_one();
  ::kernels::reverse<std::remove_cv_t<int>, (64 >> 1)><<<dim3(2, 2), 64 >> 1, 128>>>(out); expect_one();
  if (wrong == 0) kernels::reverse<int>
      <<< 1, 32,
          128, nullptr >>> (out, 1);
  expect_one();
  hipLaunchKernelGGL(HIP_KERNEL_NAME(kernels::reverse<int, 32>), 1, 32, 128, nullptr, out, 1); expect_one();
  hipLaunchKernelGGL((kernels::reverse<int, 32>), 1, 32, 128, nullptr, out, 1); expect_one();
  void (*const table[])(int*) = {reduce};
  table[0]<<<3, 64>>>(out); expect_one();
  (*table[0])<<<3, 64>>>(out); expect_one();
  LAUNCH(neighbouring_bytes_flags_and_structs, 32); expect_one();
  at_the_limit<<<1, 1, 49136>>>(out); expect_one();
  std::thread([&] { LAUNCH(reduce, 64); }).join(); expect_one();
  // clang-format on

  // Host code keeps its literals and its atomics.
  std::once_flag once;
  std::call_once(once, [&] {
    wrong += static_cast<int>(std::string("k<<<1>>>() asm"
                                          R"x("<<<)x")
                                  .size() != 18);
  });
  const auto counter = std::make_shared<std::atomic<int>>(1);
  return wrong + --*counter;
} catch (const std::exception&) {
  return 1;
}
