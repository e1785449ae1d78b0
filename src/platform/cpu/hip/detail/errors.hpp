#pragma once

#include <utility>

enum hipError_t {
  hipSuccess = 0,
  hipErrorInvalidValue = 1,
  hipErrorOutOfMemory = 2,
  hipErrorInvalidConfiguration = 9,
  hipErrorInvalidDeviceFunction = 98,
  hipErrorInvalidDevice = 101,
  hipErrorNoBinaryForGpu = 209,
  hipErrorInvalidHandle = 400,
  hipErrorLaunchFailure = 719,
};

namespace hip_cpu {

inline thread_local hipError_t last_error = hipSuccess;

inline hipError_t fail(hipError_t error) {
  return last_error = error;
}

struct ErrorText {
  const char* name;
  const char* meaning;
};

inline ErrorText text_of(hipError_t error) {
  switch (error) {
    case hipSuccess:
      return {"hipSuccess", "no error"};
    case hipErrorInvalidValue:
      return {"hipErrorInvalidValue", "invalid argument"};
    case hipErrorOutOfMemory:
      return {"hipErrorOutOfMemory", "out of memory"};
    case hipErrorInvalidConfiguration:
      return {"hipErrorInvalidConfiguration", "invalid configuration argument"};
    case hipErrorInvalidDeviceFunction:
      return {"hipErrorInvalidDeviceFunction", "invalid device function"};
    case hipErrorInvalidDevice:
      return {"hipErrorInvalidDevice", "invalid device ordinal"};
    case hipErrorNoBinaryForGpu:
      return {"hipErrorNoBinaryForGpu", "no kernel image for this device"};
    case hipErrorInvalidHandle:
      return {"hipErrorInvalidHandle", "invalid resource handle"};
    case hipErrorLaunchFailure:
      return {"hipErrorLaunchFailure", "the checker stopped the kernel"};
  }
  return {"hipErrorUnknown", "unknown error"};
}

}  // namespace hip_cpu

inline const char* hipGetErrorName(hipError_t error) {
  return hip_cpu::text_of(error).name;
}
inline const char* hipGetErrorString(hipError_t error) {
  return hip_cpu::text_of(error).meaning;
}
inline hipError_t hipGetLastError() {
  return std::exchange(hip_cpu::last_error, hipSuccess);
}
inline hipError_t hipPeekAtLastError() {
  return hip_cpu::last_error;
}
