// CUDA's asynchronous copies, in their plainest form: each thread commits and awaits its own.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include <cuda/shared_copy.hpp>

HIP_CPU_KERNEL_CODE_BEGIN

inline void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes,
                                    std::size_t zeros = 0) {
  if ((bytes != 4 && bytes != 8 && bytes != 16) || zeros > bytes) {
    hip_cpu::misused("it copies 4, 8 or 16 bytes, of which the last few may be zeros",
                     "split the copy, or use cuda::memcpy_async");
    return;
  }
  hip_cpu::require_aligned(to, from, bytes, bytes);
  hip_cpu::copy_async(to, from, bytes - zeros, zeros, nullptr);
}

inline void __pipeline_commit() {
  hip_cpu::commit_copies(nullptr);
}

inline void __pipeline_wait_prior(std::size_t batches_left) {
  hip_cpu::await_copies(nullptr, batches_left);
}

HIP_CPU_KERNEL_CODE_END
