// CUDA's asynchronous copies, in their plainest form: each thread commits and awaits its own.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

inline __device__ void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes,
                                               std::size_t zeros = 0) {
  kernelcheck::kernelcheck_copy_async(to, from, bytes, bytes - zeros);
}

inline __device__ void __pipeline_commit() {
  kernelcheck::kernelcheck_commit(kernelcheck::Group::copies);
}

inline __device__ void __pipeline_wait_prior(std::size_t groups_left) {
  kernelcheck::kernelcheck_await(kernelcheck::Group::copies, groups_left);
}
