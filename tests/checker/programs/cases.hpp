// Runs a program's cases twice: first sound, then with `bad` set, which brings in each one's fault.
// The sound twin is the faulty one with the finding's remedy applied. With a case's name as its
// argument, the program runs that fault alone, which suits compute-sanitizer on a GPU. With
// `sound`, it runs only the sound twins.
//
// A comment `finds: KIND` expects that finding at the next line of code. Each `says: TEXT` after it
// expects the text in that finding, and `says no remedy` expects none. A comment `options: ...`
// gives flags for the build.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#if __has_include(<kernelcheck/tally.hpp>)
#include <kernelcheck/tally.hpp>
#endif

struct Case {
  const char* name;
  void (*run)(bool bad);
};

inline std::vector<Case> cases;

inline void require(bool claim, int line = __builtin_LINE()) {
  if (claim) return;
  std::printf("wrong result at line %d\n", line);
  std::exit(1);
}

// Lives until the program ends. A fault is expected to make calls fail, so no status is read.
template <typename T = int>
T* zeros(std::size_t count = 256) {
  T* data = nullptr;
  hipMalloc(&data, count * sizeof(T));
  hipMemset(data, 0, count * sizeof(T));
  return data;
}

template <typename T>
T first_of(const T* data) {
  T value{};
  hipMemcpy(&value, data, sizeof value, hipMemcpyDeviceToHost);
  return value;
}

#define HOST_CASE(name)                                                     \
  static void name(bool bad);                                               \
  static const bool name##_listed = (cases.push_back({#name, name}), true); \
  static void name([[maybe_unused]] bool bad)

// The body is a kernel's: `data` is 256 zeros, `t` is threadIdx.x, and `i` counts over the grid.
#define CASE(name, grid, block, bytes)                                            \
  static __device__ void name##_body(int* data, int t, int i, bool bad);          \
  static __global__ void name##_kernel(int* data, bool bad) {                     \
    name##_body(data, threadIdx.x, blockIdx.x* blockDim.x + threadIdx.x, bad);    \
  }                                                                               \
  HOST_CASE(name) {                                                               \
    hipLaunchKernelGGL(name##_kernel, grid, block, bytes, nullptr, zeros(), bad); \
  }                                                                               \
  static __device__ void name##_body(int* data, int t, int i, bool bad)

inline int run_cases(int argc, char** argv) {
  for (const bool bad : {false, true}) {
    for (const Case& one : cases) {
      if (argc > 1 && std::strcmp(argv[1], bad ? one.name : "sound") != 0) continue;
      one.run(bad);
      const hipError_t status = hipDeviceSynchronize();
      require(bad || status == hipSuccess);
      hipGetLastError();
    }
#if __has_include(<kernelcheck/tally.hpp>)
    if (!bad) std::printf("sound twins: %zu findings\n", kernelcheck::take_tally().findings);
#endif
  }
  std::printf("all cases ran\n");
  return 0;
}

#define CASES_MAIN                  \
  int main(int argc, char** argv) { \
    return run_cases(argc, argv);   \
  }
