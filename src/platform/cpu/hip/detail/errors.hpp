// Statuses, and the two ways to fail: with an answer, or because the call was misused.
#pragma once

#include <string>
#include <utility>

#include <hip/detail/observer.hpp>

#define HIP_CPU_ERRORS(X)                                              \
  X(Success, 0, "no error")                                            \
  X(ErrorInvalidValue, 1, "invalid argument")                          \
  X(ErrorOutOfMemory, 2, "out of memory")                              \
  X(ErrorNotInitialized, 3, "initialization error")                    \
  X(ErrorInvalidConfiguration, 9, "invalid configuration argument")    \
  X(ErrorInvalidPitchValue, 12, "invalid pitch argument")              \
  X(ErrorInvalidSymbol, 13, "invalid device symbol")                   \
  X(ErrorInvalidDevicePointer, 17, "invalid device pointer")           \
  X(ErrorInvalidMemcpyDirection, 21, "invalid copy direction")         \
  X(ErrorInsufficientDriver, 35, "the driver is too old")              \
  X(ErrorInvalidDeviceFunction, 98, "invalid device function")         \
  X(ErrorNoDevice, 100, "no device found")                             \
  X(ErrorInvalidDevice, 101, "invalid device ordinal")                 \
  X(ErrorInvalidImage, 200, "invalid kernel image")                    \
  X(ErrorNoBinaryForGpu, 209, "no kernel image for this device")       \
  X(ErrorInvalidKernelFile, 218, "invalid kernel file")                \
  X(ErrorInvalidHandle, 400, "invalid resource handle")                \
  X(ErrorNotReady, 600, "device not ready")                            \
  X(ErrorIllegalAddress, 700, "illegal memory access")                 \
  X(ErrorLaunchOutOfResources, 701, "too many resources for a launch") \
  X(ErrorLaunchTimeOut, 702, "the launch timed out")                   \
  X(ErrorAssert, 710, "an assertion failed in a kernel")               \
  X(ErrorHostMemoryAlreadyRegistered, 712, "memory is already pinned") \
  X(ErrorHostMemoryNotRegistered, 713, "memory is not registered")     \
  X(ErrorMisalignedAddress, 716, "misaligned address")                 \
  X(ErrorLaunchFailure, 719, "the checker stopped the kernel")         \
  X(ErrorCooperativeLaunchTooLarge, 720, "too many blocks at once")    \
  X(ErrorNotSupported, 801, "operation not supported")                 \
  X(ErrorUnknown, 999, "unknown error")

enum hipError_t {
#define HIP_CPU_ENUMERATOR(name, value, meaning) hip##name = (value),
  HIP_CPU_ERRORS(HIP_CPU_ENUMERATOR)
#undef HIP_CPU_ENUMERATOR
};
#define HIP_SUCCESS hipSuccess
#define hipErrorMemoryAllocation hipErrorOutOfMemory
#define hipErrorInvalidResourceHandle hipErrorInvalidHandle

namespace hip_cpu {

inline thread_local hipError_t last_error = hipSuccess;

inline hipError_t fail(hipError_t error) {
  return last_error = error;
}

inline hipError_t misuse(hipError_t error, [[maybe_unused]] const std::string& reason,
                         [[maybe_unused]] const char* remedy = "") {
  if constexpr (observed) observer::call_misused(reason, remedy);
  return fail(error);
}

template <typename T>
hipError_t answer(T* destination, const T& value) {
  if (destination == nullptr) {
    return misuse(hipErrorInvalidValue, "the place for its result is a null pointer",
                  "pass the address of a variable, with &");
  }
  *destination = value;
  return hipSuccess;
}

}  // namespace hip_cpu

inline const char* hipGetErrorName(hipError_t error) {
  switch (error) {
#define HIP_CPU_CASE(name, value, meaning) \
  case hip##name:                          \
    return "hip" #name;
    HIP_CPU_ERRORS(HIP_CPU_CASE)
#undef HIP_CPU_CASE
  }
  return "hipErrorUnknown";
}

inline const char* hipGetErrorString(hipError_t error) {
  switch (error) {
#define HIP_CPU_CASE(name, value, meaning) \
  case hip##name:                          \
    return meaning;
    HIP_CPU_ERRORS(HIP_CPU_CASE)
#undef HIP_CPU_CASE
  }
  return "unknown error";
}

inline hipError_t hipGetLastError() {
  return std::exchange(hip_cpu::last_error, hipSuccess);
}
inline hipError_t hipPeekAtLastError() {
  return hip_cpu::last_error;
}
