// Every call finishes before it returns, which is one of the orders that streams allow.
#pragma once

#include <chrono>
#include <optional>

#include <hip/detail/device.hpp>

namespace hip_cpu {

struct Stream {};
struct Event {
  std::optional<std::chrono::steady_clock::time_point> recorded;
};

template <typename Handle>
hipError_t create(Handle** handle) {
  return handle == nullptr ? fail(hipErrorInvalidValue) : answer(handle, new Handle);
}

template <typename Handle>
hipError_t require(Handle* handle) {
  return handle == nullptr ? fail(hipErrorInvalidHandle) : hipSuccess;
}

template <typename Handle>
hipError_t destroy(Handle* handle) {
  const hipError_t status = require(handle);
  delete handle;
  return status;
}

}  // namespace hip_cpu

using hipStream_t = hip_cpu::Stream*;
using hipEvent_t = hip_cpu::Event*;
#define hipStreamDefault 0
#define hipStreamNonBlocking 1

inline hipError_t hipStreamCreate(hipStream_t* stream) {
  return hip_cpu::create(stream);
}
inline hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) {
  return hip_cpu::create(stream);
}
inline hipError_t hipStreamDestroy(hipStream_t stream) {
  return hip_cpu::destroy(stream);
}
inline hipError_t hipStreamQuery(hipStream_t /*stream*/) {
  return hipSuccess;
}
inline hipError_t hipStreamSynchronize(hipStream_t /*stream*/) {
  return hipSuccess;
}
inline hipError_t hipStreamWaitEvent(hipStream_t /*stream*/, hipEvent_t event,
                                     unsigned /*flags*/ = 0) {
  return hip_cpu::require(event);
}

inline hipError_t hipEventCreate(hipEvent_t* event) {
  return hip_cpu::create(event);
}
inline hipError_t hipEventDestroy(hipEvent_t event) {
  return hip_cpu::destroy(event);
}
inline hipError_t hipEventQuery(hipEvent_t event) {
  return hip_cpu::require(event);
}
inline hipError_t hipEventSynchronize(hipEvent_t event) {
  return hip_cpu::require(event);
}

inline hipError_t hipEventRecord(hipEvent_t event, hipStream_t /*stream*/ = nullptr) {
  if (event != nullptr) event->recorded = std::chrono::steady_clock::now();
  return hip_cpu::require(event);
}

inline hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  if (start == nullptr || stop == nullptr || !start->recorded || !stop->recorded) {
    return hip_cpu::fail(hipErrorInvalidHandle);
  }
  const std::chrono::duration<float, std::milli> elapsed = *stop->recorded - *start->recorded;
  return hip_cpu::answer(milliseconds, elapsed.count());
}
