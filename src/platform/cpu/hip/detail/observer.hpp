// All that the runtime tells a tool which watches it. A tool compiles with HIP_CPU_OBSERVED and
// defines these functions. Without one, every call of them is compiled out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <hip/detail/models.hpp>

#ifdef HIP_CPU_OBSERVED
#define HIP_CPU_CORE
#else
#define HIP_CPU_CORE inline
#endif

namespace hip_cpu {

#ifdef HIP_CPU_OBSERVED
inline constexpr bool observed = true;
#else
inline constexpr bool observed = false;
#endif

struct Event;
struct Launch;
struct Meeting;
struct Stream;
struct Warp;

using Lanes = std::uint64_t;  // A bit for each lane of a warp.

enum class Memory { device, managed, pinned, registered, variable };
enum class Scope : unsigned char { thread, block, device, system };
enum class AtomicKind : unsigned char { update, exchange, compare, load, store };

struct Atomic {
  AtomicKind kind;
  Scope scope = Scope::device;
  bool acquires = false, releases = false;
};

namespace observer {

const Model& model();
void call_misused(const std::string& reason, const char* remedy);
[[noreturn]] void cannot_model(const char* feature);

// The observer supplies allocations, so that it can keep them apart. For 0 bytes it gives null.
void* allocate(std::size_t bytes, Memory kind);
void adopted(const void* start, std::size_t bytes, Memory kind);
void released(const void* start);
// The allocation begins or ends in the order of the stream that last got work.
void changes_in_stream(const void* start);
void ends_at_once(const void* start);  // With no wait, and in no stream.
// The size of the device variable or host allocation that starts there, or 0 if it knows of none.
std::size_t variable_bytes(const void* start);
std::size_t host_bytes(const void* start);
std::size_t static_shared_bytes(const void* kernel);

// A null stream is the default one, and a null `from` a fill.
void work_enqueued(const Stream* stream);
void copied(void* to, const void* from, std::size_t bytes);
void host_function_runs(bool running);
void event_recorded(const Event* event);
void event_timed(const Event* event);
void stream_waits(const Event* event);
void destroyed(const Stream* stream);
void destroyed(const Event* event);
// If the answer is yes, the host has waited.
bool host_finds_ready(const Stream* stream);
bool host_finds_ready(const Event* event);
void host_waits_for_stream();  // The one that last got work.
void host_waits(const Event* event);
void host_waits();

void launch_refused(const Launch& launch, const std::string& reason, const std::string& remedy);
// The observer runs the blocks, and chooses which to watch. Returns a hipError_t.
int run_blocks(const Launch& launch);

// These come from watched blocks only.
void thread_runs(unsigned thread, const char* stack, std::size_t stack_bytes);
void thread_pauses(bool at_barrier, bool returned, bool yields);
void warp_pauses();
void barrier_opens();
// Negative if thread `a` is at an earlier point of the program than `b`, and 0 if at the same.
int compare_progress(unsigned a, unsigned b);
void lane_comes(const Meeting& meeting);
void lanes_meet(const Warp& warp, Lanes lanes);
void lanes_never_arrive(const Warp& warp, unsigned waiting_lane, Lanes missing);

// These come from any block. The first comes when all of its threads have had a turn.
bool block_pauses(bool watched, bool some_yielded);
void grid_barrier_is_next();
void clock_read();
[[noreturn]] void kernel_misuses(const char* reason, const char* remedy);
void shuffle_reads(unsigned lane, bool present);
void lanes_counted();  // The call's result has a bit for each lane.
void atomic(const void* address, std::size_t bytes, const Atomic& how);
void atomic_changed_memory();
void fence(Scope scope, bool acquires, bool releases);

}  // namespace observer

inline const Model& model() {
  if constexpr (observed) return observer::model();
  return models[0];
}

}  // namespace hip_cpu
