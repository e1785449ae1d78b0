// The streams and events that exist, and the error that waits for the next synchronisation.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include <hip/detail/language.hpp>
#include <hip/detail/streams.hpp>

namespace hip_cpu {

// A destroyed handle keeps its address, so that a later use of it is known for what it is.
template <typename Handle>
class Handles {
 public:
  // Never destroyed: a program's own static objects may still use it at exit.
  static Handles& all() {
    static auto* const instance = new Handles;
    return *instance;
  }

  Handle* create(unsigned flags) {
    auto handle = std::make_unique<Handle>(Handle{flags});
    const std::lock_guard lock(mutex_);
    return handles_.try_emplace(handle.get(), std::move(handle)).first->second.get();
  }

  hipError_t require(const Handle* handle, const std::string& noun) {
    std::unique_lock lock(mutex_);
    const bool created = handles_.count(handle) > 0;
    lock.unlock();
    if (!created) return misuse(hipErrorInvalidHandle, "this " + noun + " was never created");
    if (handle->destroyed) return misuse(hipErrorInvalidHandle, "this " + noun + " was destroyed");
    return hipSuccess;
  }

 private:
  std::mutex mutex_;
  std::map<const Handle*, std::unique_ptr<Handle>> handles_;
};

inline hipError_t require(const Stream* stream) {
  return stream == nullptr ? hipSuccess : Handles<Stream>::all().require(stream, "stream");
}
inline hipError_t require(const Event* event) {
  return Handles<Event>::all().require(event, "event");
}

inline std::atomic<hipError_t> kernel_error{hipSuccess};

inline hipError_t take_kernel_error() {
  const hipError_t error = kernel_error.exchange(hipSuccess);
  return error == hipSuccess ? error : fail(error);
}

HIP_CPU_CORE Stream* new_stream(unsigned flags) {
  Stream* const stream = Handles<Stream>::all().create(flags);
  if constexpr (observed) observer::work_enqueued(stream);
  return stream;
}
HIP_CPU_CORE Event* new_event(unsigned flags) {
  return Handles<Event>::all().create(flags);
}
HIP_CPU_CORE Stream* stream_of_this_thread() {
  thread_local Stream* const stream = new_stream(hipStreamDefault);
  return stream;
}

HIP_CPU_CORE hipError_t enqueue(const Stream* stream) {
  if (const hipError_t status = require(stream)) return status;
  if constexpr (observed) observer::work_enqueued(stream);
  return hipSuccess;
}

HIP_CPU_CORE hipError_t wait_for_device() {
  if constexpr (observed) observer::host_waits();
  return take_kernel_error();
}

}  // namespace hip_cpu

HIP_CPU_CORE hipError_t hipStreamDestroy(hipStream_t stream) {
  const hipError_t status = hip_cpu::Handles<hip_cpu::Stream>::all().require(stream, "stream");
  if (status == hipSuccess) stream->destroyed = true;
  return status;
}

HIP_CPU_CORE hipError_t hipStreamSynchronize(hipStream_t stream) {
  if (const hipError_t status = hip_cpu::enqueue(stream)) return status;
  if constexpr (hip_cpu::observed) hip_cpu::observer::host_waits(stream);
  return hip_cpu::take_kernel_error();
}

HIP_CPU_CORE hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event,
                                           unsigned /*flags*/) {
  if (const hipError_t status = hip_cpu::require(event)) return status;
  if (const hipError_t status = hip_cpu::enqueue(stream)) return status;
  if constexpr (hip_cpu::observed) hip_cpu::observer::stream_waits(event);
  return hipSuccess;
}

HIP_CPU_CORE hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data) {
  if (const hipError_t status = hip_cpu::enqueue(stream)) return status;
  if constexpr (hip_cpu::observed) hip_cpu::observer::host_function_runs(true);
  function(data);
  if constexpr (hip_cpu::observed) hip_cpu::observer::host_function_runs(false);
  return hipSuccess;
}

HIP_CPU_CORE hipError_t hipEventDestroy(hipEvent_t event) {
  const hipError_t status = hip_cpu::require(event);
  if (status == hipSuccess) event->destroyed = true;
  return status;
}

HIP_CPU_CORE hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  if (const hipError_t status = hip_cpu::require(event)) return status;
  if (const hipError_t status = hip_cpu::enqueue(stream)) return status;
  if constexpr (hip_cpu::observed) hip_cpu::observer::event_recorded(event);
  event->nanoseconds = clock64();
  return hipSuccess;
}

HIP_CPU_CORE hipError_t hipEventSynchronize(hipEvent_t event) {
  if (const hipError_t status = hip_cpu::require(event)) return status;
  if constexpr (hip_cpu::observed) hip_cpu::observer::host_waits(event);
  return hip_cpu::take_kernel_error();
}

HIP_CPU_CORE hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start,
                                            hipEvent_t stop) {
  for (const hip_cpu::Event* event : {start, stop}) {
    if (const hipError_t status = hip_cpu::require(event)) return status;
    if (event->nanoseconds == 0 || (event->flags & hipEventDisableTiming) != 0) {
      return hip_cpu::misuse(hipErrorInvalidHandle,
                             "an event was never recorded, or has its timing disabled");
    }
  }
  if constexpr (hip_cpu::observed) {
    for (const hip_cpu::Event* event : {start, stop}) hip_cpu::observer::event_timed(event);
  }
  return hip_cpu::answer(milliseconds,
                         static_cast<float>(stop->nanoseconds - start->nanoseconds) / 1e6F);
}
