// For exercise 28: one function for each instruction of TMA and of its mbarrier.
#pragma once

#include <cuda.h>
#include <hip/hip_runtime.h>

#include <cstdint>
#include <stdexcept>

#include "support/hip_check.hpp"

namespace tma {

using Barrier = std::uint64_t;  // It must be in shared memory.

// On the host: a matrix of floats, and the box that one copy moves, with the 128-byte swizzle.
inline CUtensorMap describe(const float* matrix, int rows, int cols, int box_rows, int box_cols) {
  void* encode = nullptr;  // It is looked up, so that the program need not link to the driver.
  HIP_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000,
                                             cudaEnableDefault));
  const cuuint64_t sides[] = {static_cast<cuuint64_t>(cols), static_cast<cuuint64_t>(rows)};
  const cuuint64_t row_bytes[] = {sizeof(float) * cols};
  const cuuint32_t box[] = {static_cast<cuuint32_t>(box_cols), static_cast<cuuint32_t>(box_rows)};
  const cuuint32_t steps[] = {1, 1};
  CUtensorMap map{};
  if (encode == nullptr ||
      reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
          &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, const_cast<float*>(matrix), sides, row_bytes,
          box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
          CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
    throw std::runtime_error("TMA takes no such matrix or box. A box's row has at most 32 floats");
  }
  return map;
}

__device__ inline unsigned address_of(const void* shared) {
  return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

__device__ inline void init(Barrier& barrier, unsigned arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address_of(&barrier)), "r"(arrivals)
               : "memory");
}

// One arrival. The barrier then also waits for copies to bring so many bytes.
__device__ inline void arrive_and_expect(Barrier& barrier, unsigned bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address_of(&barrier)),
               "r"(bytes)
               : "memory");
}

// Returns when the barrier has opened for that round. The rounds count from 0.
__device__ inline void wait(Barrier& barrier, unsigned round) {
  for (unsigned open = 0; open == 0;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; "
        "selp.u32 %0, 1, 0, p; }"
        : "=r"(open)
        : "r"(address_of(&barrier)), "r"(round % 2)
        : "memory");
  }
}

// Lets TMA see what this thread has written to shared memory.
__device__ inline void fence() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Starts to copy the box whose first element is (top, left). Beyond the matrix, it brings zeros.
__device__ inline void load(void* box, const CUtensorMap& from, int top, int left,
                            Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3}], [%4];" ::"r"(address_of(box)),
      "l"(&from), "r"(left), "r"(top), "r"(address_of(&barrier))
      : "memory");
}

// Starts to copy a box the other way. Beyond the matrix, it stores nothing.
__device__ inline void store(const CUtensorMap& to, int top, int left, const void* box) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&to),
      "r"(left), "r"(top), "r"(address_of(box))
      : "memory");
}

// Returns when this thread's stores have read all that they need from shared memory.
__device__ inline void wait_for_stores() {
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

}  // namespace tma
