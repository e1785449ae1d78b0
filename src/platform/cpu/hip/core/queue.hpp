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

inline thread_local bool in_host_function = false;

inline hipError_t require_no_host_function() {
  if (!in_host_function) return hipSuccess;
  return misuse(hipErrorNotSupported, "a stream's host function or callback calls the runtime",
                "make the call from a host thread, after the stream has been waited for");
}

// A destroyed handle keeps its address, so that a later use of it is known for what it is.
template <typename Handle>
class Handles {
 public:
  enum class Owner { program, runtime };

  // Never destroyed: a program's own static objects may still use it at exit.
  static Handles& all() {
    static auto* const instance = new Handles;
    return *instance;
  }

  Handle* create(unsigned flags, Owner owner = Owner::program) {
    auto handle = std::make_unique<Handle>(Handle{flags});
    Handle* const made = handle.get();
    const std::lock_guard lock(mutex_);
    entries_[made] = {std::move(handle), owner, resets_};
    return made;
  }

  hipError_t require(const Handle* handle, const std::string& noun, bool to_destroy = false) {
    if (const hipError_t status = require_no_host_function()) return status;
    const char* const fault = fault_of(handle, to_destroy);
    return fault == nullptr ? hipSuccess : misuse(hipErrorInvalidHandle, "this " + noun + fault);
  }

  hipError_t destroy(Handle* handle, const std::string& noun) {
    if (const hipError_t status = require(handle, noun, true)) return status;
    handle->destroyed = true;
    if constexpr (observed) observer::destroyed(handle);
    return hipSuccess;
  }

  void reset() { ++resets_; }

 private:
  struct Entry {
    std::unique_ptr<Handle> handle;
    Owner owner;
    unsigned resets_before;
  };

  const char* fault_of(const Handle* handle, bool to_destroy) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    if (found == entries_.end()) return " was never created";
    if (found->second.owner == Owner::runtime)
      return to_destroy ? " is the runtime's own" : nullptr;
    if (handle->destroyed) return " was destroyed";
    return found->second.resets_before != resets_ ? " ended when the device was reset" : nullptr;
  }

  std::mutex mutex_;
  std::map<const Handle*, Entry> entries_;
  std::atomic<unsigned> resets_{0};
};

inline hipError_t require(const Stream* stream) {
  if (stream == nullptr) return require_no_host_function();
  return Handles<Stream>::all().require(stream, "stream");
}
inline hipError_t require(const Event* event) {
  return Handles<Event>::all().require(event, "event");
}

inline std::atomic<hipError_t> kernel_error{hipSuccess};

inline hipError_t take_kernel_error() {
  const hipError_t error = kernel_error.exchange(hipSuccess);
  return error == hipSuccess ? error : fail(error);
}

// "Not ready" is an answer, and never becomes the last error.
template <typename Handle>
hipError_t query([[maybe_unused]] const Handle* handle) {
  if constexpr (observed) {
    if (!observer::host_finds_ready(handle)) return hipErrorNotReady;
  }
  return take_kernel_error();
}

inline Stream* new_built_in_stream() {
  return Handles<Stream>::all().create(hipStreamDefault, Handles<Stream>::Owner::runtime);
}
HIP_CPU_CORE Stream* legacy_stream() {
  static Stream* const stream = new_built_in_stream();
  return stream;
}
HIP_CPU_CORE Stream* stream_of_this_thread() {
  thread_local Stream* const stream = new_built_in_stream();
  return stream;
}

inline std::atomic<bool> streams_per_thread{false};

HIP_CPU_CORE bool use_streams_per_thread() {
  return streams_per_thread = true;
}
HIP_CPU_CORE const Stream* meant_by(const Stream* stream) {
  if (stream == nullptr && streams_per_thread) return stream_of_this_thread();
  return stream == legacy_stream() ? nullptr : stream;
}

HIP_CPU_CORE hipError_t enqueue(const Stream* stream) {
  if (const hipError_t status = require(stream)) return status;
  if constexpr (observed) observer::work_enqueued(stream);
  return hipSuccess;
}

}  // namespace hip_cpu

HIP_CPU_CORE hipError_t hipDeviceSynchronize() {
  if (const hipError_t status = hip_cpu::require_no_host_function()) return status;
  if constexpr (hip_cpu::observed) hip_cpu::observer::host_waits();
  return hip_cpu::take_kernel_error();
}

HIP_CPU_CORE hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  if (const hipError_t status = hip_cpu::require_no_host_function()) return status;
  return hip_cpu::answer(stream, hip_cpu::Handles<hip_cpu::Stream>::all().create(flags));
}

HIP_CPU_CORE hipError_t hipStreamDestroy(hipStream_t stream) {
  return hip_cpu::Handles<hip_cpu::Stream>::all().destroy(stream, "stream");
}

HIP_CPU_CORE hipError_t hipStreamQuery(hipStream_t stream) {
  const hipError_t status = hip_cpu::enqueue(stream);
  return status != hipSuccess ? status : hip_cpu::query(stream);
}

HIP_CPU_CORE hipError_t hipStreamSynchronize(hipStream_t stream) {
  if (const hipError_t status = hip_cpu::enqueue(stream)) return status;
  if constexpr (hip_cpu::observed) hip_cpu::observer::host_waits_for_stream();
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
  hip_cpu::in_host_function = true;
  function(data);
  hip_cpu::in_host_function = false;
  if constexpr (hip_cpu::observed) hip_cpu::observer::host_function_runs(false);
  return hipSuccess;
}

HIP_CPU_CORE hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  if (const hipError_t status = hip_cpu::require_no_host_function()) return status;
  return hip_cpu::answer(event, hip_cpu::Handles<hip_cpu::Event>::all().create(flags));
}

HIP_CPU_CORE hipError_t hipEventDestroy(hipEvent_t event) {
  return hip_cpu::Handles<hip_cpu::Event>::all().destroy(event, "event");
}

HIP_CPU_CORE hipError_t hipEventQuery(hipEvent_t event) {
  const hipError_t status = hip_cpu::require(event);
  return status != hipSuccess ? status : hip_cpu::query(event);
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
