// What depends on the GPU that was asked for. It prints what it sees; an argument names a fault.
#include <string>

#include "cases.hpp"

// The macros that are defined where it is compiled.
__host__ __device__ void print_macros(const char* side) {
  printf("%s:", side);
#ifdef __HIPCC__
  printf(" HIPCC");
#endif
#ifdef __HIP__
  printf(" HIP");
#endif
#ifdef __HIP_PLATFORM_AMD__
  printf(" AMD");
#endif
#ifdef __HIP_PLATFORM_NVIDIA__
  printf(" NVIDIA");
#endif
#ifdef __HIP_DEVICE_COMPILE__
  printf(" DEVICE_COMPILE");
#endif
#ifdef __AMDGCN__
  printf(" AMDGCN");
#endif
#ifdef __GFX9__
  printf(" GFX9");
#endif
#ifdef __CUDA_ARCH__
  printf(" CUDA_ARCH=%d", __CUDA_ARCH__);
#endif
  printf("\n");
}

__global__ void describe() {
  print_macros("device");
  printf("lanes %d, double4 aligns to %d\n", static_cast<int>(warpSize),
         static_cast<int>(alignof(double4)));
}

__global__ void with_a_static_kib() {
  __shared__ char bytes[1024];
  bytes[0] = 1;
}

__global__ void lock_within_a_warp(int* data) {
  while (atomicCAS(data, 0, 1) != 0) continue;  // @lock
  __threadfence();
  data[1] += 1;
  __threadfence();
  atomicExch(data, 0);
}

__global__ void shuffle_in_a_branch(int* data) {
  if (threadIdx.x < 16) data[threadIdx.x] = __shfl(1, 0);  // @shuffle
  __syncthreads();
}

int main(int argc, char** argv) {
  const std::string name = argc > 1 ? argv[1] : "";
  if (name.empty()) {
    hipDeviceProp_t device{};
    require(hipGetDeviceProperties(&device, 0) == hipSuccess);
    printf("name %s\n", device.gcnArchName);
    print_macros("host");
    hipLaunchKernelGGL(describe, 1, 1, 0, nullptr);
  } else if (name == "lock") {
    hipLaunchKernelGGL(lock_within_a_warp, 1, 2, 0, nullptr, zeros());
  } else if (name == "shuffle") {
    hipLaunchKernelGGL(shuffle_in_a_branch, 1, 32, 0, nullptr, zeros());
  } else if (name == "deep") {
    hipLaunchKernelGGL(with_a_static_kib, 1, dim3(1, 1, 128), 0, nullptr);  // @deep
  } else if (name == "grid") {
    hipLaunchKernelGGL(with_a_static_kib, 1 << 22, 1024, 0, nullptr);  // @grid
  } else {
    const int bytes = std::stoi(name) * 1024;
    const hipError_t status =
        hipFuncSetAttribute(with_a_static_kib, hipFuncAttributeMaxDynamicSharedMemorySize, bytes);
    printf("opt-in %s\n", status == hipSuccess ? "granted" : "refused");
    hipLaunchKernelGGL(with_a_static_kib, 1, 1, bytes, nullptr);  // @launch
  }
  hipDeviceSynchronize();
}
