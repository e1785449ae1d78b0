// Takes the place of the runtime's hooks.hpp, and passes its events to the checker.
#pragma once

#include <cstddef>

// The alignment leaves a gap after each variable, so that an overrun cannot pass as its neighbour.
#define HIP_CPU_PER_BLOCK __attribute__((aligned(65536))) thread_local

// check.sh points every such array at one buffer, as a GPU does.
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

namespace hip_cpu::hooks {

inline constexpr std::size_t allocation_gap = std::size_t{1} << 20;

void allocated(const void* start, std::size_t bytes);
void freed(const void* start);
void launch_refused(const char* file, int line, const char* reason);
void launch_begins(const char* file, int line, std::size_t dynamic_bytes, std::size_t shared_limit);
void block_begins(void (*leave_thread)());
void thread_is_next(unsigned thread, const void* stack, std::size_t bytes);
void thread_runs();
void thread_waits();
void thread_returns();
void phase_ends();
bool launch_stopped();
bool launch_ends();

}  // namespace hip_cpu::hooks
