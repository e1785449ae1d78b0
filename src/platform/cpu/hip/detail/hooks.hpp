// How shared memory is declared, and the events that a tool can watch. Nothing watches here:
// `make check` puts its own version of this file earlier on the include path.
#pragma once

#include <cstddef>

// Blocks run one at a time on a host thread, so one copy per host thread is one per block.
#define HIP_CPU_PER_BLOCK thread_local

// The capture makes use outside a function, where no launch has begun, a compile error.
#define HIP_DYNAMIC_SHARED(type, name) \
  auto* const name = [&] { return static_cast<type*>(::hip_cpu::dynamic_shared_memory); }();

namespace hip_cpu::hooks {

inline constexpr std::size_t allocation_gap = 0;

inline void allocated(const void* /*start*/, std::size_t /*bytes*/) {}
inline void freed(const void* /*start*/) {}
inline void launch_refused(const char* /*file*/, int /*line*/, const char* /*reason*/) {}
inline void launch_begins(const char* /*file*/, int /*line*/, std::size_t /*dynamic_bytes*/,
                          std::size_t /*shared_limit*/) {}
inline void block_begins(void (* /*leave_thread*/)()) {}
inline void thread_is_next(unsigned /*thread*/, const void* /*stack*/, std::size_t /*bytes*/) {}
inline void thread_runs() {}
inline void thread_waits() {}
inline void thread_returns() {}
inline void phase_ends() {}
inline bool launch_stopped() {
  return false;
}
inline bool launch_ends() {
  return true;
}

}  // namespace hip_cpu::hooks
