// A thread's asynchronous copies. The bytes move at once, and an observer learns when a GPU would
// have moved them. A `queue` is the address of a pipeline or barrier, or null for the thread's own.
#pragma once

#include <cstddef>
#include <cstring>

#include <hip/detail/observer.hpp>

namespace hip_cpu {

inline void copy_async(void* to, const void* from, std::size_t bytes, std::size_t zeros_after,
                       [[maybe_unused]] const void* queue) {
  if constexpr (observed) return observer::copy_begins(to, from, bytes, zeros_after, queue);
  std::memcpy(to, from, bytes);
  std::memset(static_cast<char*>(to) + bytes, 0, zeros_after);
}

// Ends a batch.
inline void commit_copies([[maybe_unused]] const void* queue) {
  if constexpr (observed) observer::copies_committed(queue);
}

// Completes this thread's committed batches, but for the newest few.
inline void await_copies([[maybe_unused]] const void* queue,
                         [[maybe_unused]] std::size_t batches_left) {
  if constexpr (observed) observer::copies_awaited(queue, batches_left);
}

// Completes every thread's copies, as this thread's stores. Returns whether there were any.
inline bool complete_copies([[maybe_unused]] const void* queue) {
  if constexpr (observed) return observer::all_copies_awaited(queue);
  return false;
}

}  // namespace hip_cpu
