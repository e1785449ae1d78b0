// Streams and events. Every call finishes before it returns, which is one of the orders that
// streams allow.
#pragma once

#include <hip/detail/device.hpp>

namespace hip_cpu {

struct Stream {
  unsigned flags = 0;
  bool destroyed = false;
};

struct Event {
  unsigned flags = 0;
  bool destroyed = false;
  long long nanoseconds = 0;  // Of its last record, if any.
};

HIP_CPU_CORE Stream* legacy_stream();
HIP_CPU_CORE Stream* stream_of_this_thread();
HIP_CPU_CORE bool use_streams_per_thread();
// The stream that a handle stands for. Null is the legacy default stream.
HIP_CPU_CORE const Stream* meant_by(const Stream* stream);
// Accepts the next piece of work for a stream, or refuses the stream.
HIP_CPU_CORE hipError_t enqueue(const Stream* stream);

}  // namespace hip_cpu

using hipStream_t = hip_cpu::Stream*;
using hipEvent_t = hip_cpu::Event*;
using hipHostFn_t = void (*)(void*);
using hipStreamCallback_t = void (*)(hipStream_t, hipError_t, void*);

#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipStreamLegacy (::hip_cpu::legacy_stream())
#define hipStreamPerThread (::hip_cpu::stream_of_this_thread())
#define hipEventDefault 0
#define hipEventBlockingSync 1
#define hipEventDisableTiming 2

HIP_CPU_CORE hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags);
HIP_CPU_CORE hipError_t hipStreamDestroy(hipStream_t stream);
HIP_CPU_CORE hipError_t hipStreamQuery(hipStream_t stream);
HIP_CPU_CORE hipError_t hipStreamSynchronize(hipStream_t stream);
HIP_CPU_CORE hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event,
                                           unsigned flags = 0);
HIP_CPU_CORE hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data);
HIP_CPU_CORE hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags);
HIP_CPU_CORE hipError_t hipEventDestroy(hipEvent_t event);
HIP_CPU_CORE hipError_t hipEventQuery(hipEvent_t event);
HIP_CPU_CORE hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream = nullptr);
HIP_CPU_CORE hipError_t hipEventSynchronize(hipEvent_t event);
HIP_CPU_CORE hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop);

inline hipError_t hipStreamCreate(hipStream_t* stream) {
  return hipStreamCreateWithFlags(stream, hipStreamDefault);
}
inline hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags,
                                              int /*priority*/) {
  return hipStreamCreateWithFlags(stream, flags);
}
inline hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return hipSuccess;
}
inline hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
  return hip_cpu::answer(flags, stream == nullptr ? 0 : stream->flags);
}

inline hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* data,
                                       unsigned /*flags*/) {
  auto call = [=] { callback(stream, hipSuccess, data); };
  return hipLaunchHostFunc(
      stream, [](void* closure) { (*static_cast<decltype(call)*>(closure))(); }, &call);
}

inline hipError_t hipEventCreate(hipEvent_t* event, unsigned flags = hipEventDefault) {
  return hipEventCreateWithFlags(event, flags);
}
