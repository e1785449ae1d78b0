// One asynchronous copy that a group of threads shares out.
#pragma once

#include <hip/hip_cooperative_groups.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

HIP_CPU_KERNEL_CODE_BEGIN

namespace cuda {

// A size that promises an alignment: its own, and that of both addresses.
template <::std::size_t alignment>
struct aligned_size_t {
  static constexpr ::std::size_t align = alignment;
  explicit constexpr aligned_size_t(::std::size_t bytes) : value(bytes) {}
  constexpr operator ::std::size_t() const { return value; }
  ::std::size_t value;
};

}  // namespace cuda

namespace hip_cpu {

struct CopySize {
  CopySize(std::size_t size) : bytes(size) {}
  template <std::size_t promised>
  CopySize(cuda::aligned_size_t<promised> size) : bytes(size), alignment(promised) {}
  std::size_t bytes, alignment = 1;
};

inline void require_aligned(const void* to, const void* from, std::size_t bytes,
                            std::size_t alignment) {
  const auto bits = reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from);
  if ((bits | bytes) % alignment == 0) return;
  misused("an asynchronous copy is less aligned than it promises",
          "align both addresses and the size, or copy in smaller pieces");
}

// CUDA does not say which thread copies what. Here they take turns, with 16 bytes each.
template <typename Group>
void copy_together(const Group& group, void* to, const void* from, CopySize size,
                   const void* queue) {
  constexpr std::size_t piece = 16;
  require_aligned(to, from, size.bytes, size.alignment);
  for (std::size_t at = group.thread_rank() * piece; at < size.bytes; at += group.size() * piece) {
    copy_async(static_cast<char*>(to) + at, static_cast<const char*>(from) + at,
               std::min(piece, size.bytes - at), 0, queue);
  }
}

}  // namespace hip_cpu

HIP_CPU_KERNEL_CODE_END
