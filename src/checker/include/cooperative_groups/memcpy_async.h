// Asynchronous copies that a cooperative group begins and awaits together.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include <cuda/shared_copy.hpp>

HIP_CPU_KERNEL_CODE_BEGIN

namespace cooperative_groups {

template <typename Group, typename T>
void memcpy_async(const Group& group, T* to, const T* from, hip_cpu::CopySize bytes) {
  hip_cpu::copy_together(group, to, from, bytes, nullptr);
  hip_cpu::commit_copies(nullptr);
}

// These sizes count elements, and the smaller one decides.
template <typename Group, typename T>
void memcpy_async(const Group& group, T* to, std::size_t room, const T* from, std::size_t count) {
  memcpy_async(group, to, from, std::min(room, count) * sizeof(T));
}

template <unsigned copies_left, typename Group>
void wait_prior(const Group& group) {
  hip_cpu::await_copies(nullptr, copies_left);
  group.sync();
}

template <typename Group>
void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups

HIP_CPU_KERNEL_CODE_END
