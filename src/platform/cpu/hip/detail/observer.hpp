// All that the runtime tells a tool which watches it. A tool compiles with HIP_CPU_OBSERVED and
// defines these functions. Without one, every call of them is compiled out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <hip/detail/models.hpp>

// HIP_CPU_PER_LAUNCH: each host thread runs a launch of its own, unless an observer makes them
// take turns.
#ifdef HIP_CPU_OBSERVED
#define HIP_CPU_CORE
#define HIP_CPU_PER_LAUNCH
#else
#define HIP_CPU_CORE inline
#define HIP_CPU_PER_LAUNCH thread_local
#endif

namespace hip_cpu {

#ifdef HIP_CPU_OBSERVED
inline constexpr bool observed = true;
#else
inline constexpr bool observed = false;
#endif

struct Event;
struct Launch;
struct Stream;
struct Warp;

using Lanes = std::uint64_t;  // A bit for each lane of a warp.

enum class Memory { device, managed, pinned, registered, variable };
enum class Scope { block, device };
enum class AtomicKind : unsigned char { update, exchange, compare };

namespace observer {

const Model& model();
void call_misused(const std::string& reason, const char* remedy);
[[noreturn]] void cannot_model(const char* feature);

// The observer supplies allocations, so that it can keep them apart. For 0 bytes it gives null.
void* allocate(std::size_t bytes, Memory kind);
void adopted(const void* start, std::size_t bytes, Memory kind);
void released(const void* start);
// The size of the device variable or host allocation that starts there, or 0 if it knows of none.
std::size_t variable_bytes(const void* start);
std::size_t host_bytes(const void* start);

// A null stream is the default one, and a null `from` a fill.
void work_enqueued(const Stream* stream);
void copied(void* to, const void* from, std::size_t bytes, bool host_waits);
void host_function_runs(bool running);
void event_recorded(const Event* event);
void stream_waits(const Event* event);
void host_waits(const Stream* stream);
void host_waits(const Event* event);
void host_waits();

void launch_refused(const Launch& launch, const std::string& reason, const std::string& remedy);
void launch_begins(const Launch& launch);
void launch_ends(bool completed);
void block_begins();
void block_ends();

void thread_runs(unsigned thread, const char* stack, std::size_t stack_bytes);
void thread_pauses(bool returned);
void thread_spins();
void warp_pauses();
void barrier_opens();

// Negative if thread `a` is at an earlier point of the program than `b`, and 0 if at the same.
int compare_progress(unsigned a, unsigned b);
void lanes_synchronise(const Warp& warp, Lanes lanes);
void lane_not_in_mask(Lanes mask);
void lanes_never_arrive(const Warp& warp, unsigned waiting_lane, Lanes missing);
void shuffle_reads_absent_lane(unsigned lane);

void atomic(const void* address, std::size_t bytes, AtomicKind kind);
void fence(Scope scope);

}  // namespace observer

inline const Model& model() {
  if constexpr (observed) return observer::model();
  return models[0];
}

}  // namespace hip_cpu
