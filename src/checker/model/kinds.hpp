// The kinds of finding. Their names are part of the output, and programs rely on them.
#pragma once

#include <cstddef>

namespace checker {

// Those up to global_race are faults of an access.
#define CHECKER_KINDS(X)                                        \
  X(shared_bounds, "shared access out of bounds")               \
  X(global_bounds, "global access out of bounds")               \
  X(index_bounds, "array index out of bounds")                  \
  X(ended_variable, "use of a variable that has ended")         \
  X(misaligned, "misaligned access")                            \
  X(constant_written, "write to constant memory")               \
  X(shared_race, "race on shared memory")                       \
  X(global_race, "race on global memory")                       \
  X(shared_unset, "uninitialised read of shared memory")        \
  X(global_unset, "uninitialised read of global memory")        \
  X(local_unset, "uninitialised read of a local variable")      \
  X(copy_not_awaited, "asynchronous copy not awaited")          \
  X(conversion, "conversion out of range")                      \
  X(overflow, "signed overflow")                                \
  X(shift, "shift past the width")                              \
  X(ballot_cut, "ballot loses lanes")                           \
  X(arrays_alias, "extern shared arrays alias")                 \
  X(arrays_overlap, "shared arrays overlap")                    \
  X(barrier, "barrier not reached by every thread")             \
  X(lane_not_in_mask, "lane missing from its own mask")         \
  X(lane_never_arrives, "named lane never arrives")             \
  X(narrow_mask, "mask of 32 bits")                             \
  X(absent_lane_read, "shuffle reads a lane that took no part") \
  X(endless_wait, "wait that never ends")                       \
  X(crash, "kernel crashed")                                    \
  X(launch_refused, "launch refused")                           \
  X(not_launched, "kernel called without a launch")             \
  X(host_address, "kernel is given a host address")             \
  X(host_touches_device, "host access to device memory")        \
  X(host_bounds, "host access out of bounds")                   \
  X(misuse, "API call misused")                                 \
  X(leak, "memory leak")                                        \
  X(cannot_model, "the checker cannot model ")

#define CHECKER_ENUMERATOR(kind, name) kind,
enum class Kind : unsigned char { CHECKER_KINDS(CHECKER_ENUMERATOR) };
#undef CHECKER_ENUMERATOR

inline const char* name_of(Kind kind) {
#define CHECKER_NAME(kind, name) name,
  constexpr const char* names[] = {CHECKER_KINDS(CHECKER_NAME)};
#undef CHECKER_NAME
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace checker
