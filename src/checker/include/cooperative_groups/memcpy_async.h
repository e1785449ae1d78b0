// Asynchronous copies that a cooperative group begins and awaits together.
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kernelcheck {

// A cuda::aligned_size_t promises an alignment. Otherwise the elements' type does.
template <typename T, typename Size>
constexpr std::size_t promised_alignment() {
  if constexpr (std::is_class_v<Size>) {
    return Size::align;
  } else {
    return alignof(std::conditional_t<std::is_void_v<T>, char, T>);
  }
}

// As in CUDA, the threads take turns with pieces of the promised size, and a last part of one is
// left out. Only a copy from global to shared memory can lag.
template <std::size_t promised, typename Group>
__device__ void copy_together(const Group& group, void* to_start, const void* from_start,
                              std::size_t bytes) {
  constexpr std::size_t piece = promised < 4 ? 4 : promised < 16 ? promised : 16;
  char* const to = static_cast<char*>(to_start);
  const char* const from = static_cast<const char*>(from_start);
  const bool aligned =
      (reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from)) % piece == 0;
  const bool can_lag = __isShared(to) && __isGlobal(from) && (aligned || promised >= 4);
  const std::size_t in_pieces = bytes / piece * piece, late = can_lag ? in_pieces : 0;
  for (std::size_t at = group.thread_rank() * piece; at < late; at += group.size() * piece)
    __pipeline_memcpy_async(to + at, from + at, piece);
  for (std::size_t at = late + group.thread_rank(); at < (promised < 4 ? bytes : in_pieces);
       at += group.size())
    to[at] = from[at];
  __pipeline_commit();
}

}  // namespace kernelcheck

namespace cooperative_groups {

template <typename Group, typename T, typename Size>
__device__ void memcpy_async(const Group& group, T* to, const T* from, const Size& bytes) {
  kernelcheck::copy_together<kernelcheck::promised_alignment<T, Size>()>(group, to, from, bytes);
}

// These sizes count elements, and the smaller one decides.
template <typename Group, typename T, typename Room, typename Size>
__device__ void memcpy_async(const Group& group, T* to, const Room& room, const T* from,
                             const Size& count) {
  const std::size_t bytes = min(std::size_t(room), std::size_t(count)) * sizeof(T);
  kernelcheck::copy_together<kernelcheck::promised_alignment<T, Size>()>(group, to, from, bytes);
}

template <unsigned copies_left, typename Group>
__device__ void wait_prior(const Group& group) {
  __pipeline_wait_prior(copies_left);
  group.sync();
}

template <typename Group>
__device__ void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups
