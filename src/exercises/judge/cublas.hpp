// Times a multiply beside cuBLAS's, on the same matrices.
#pragma once

#include <cublas_v2.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <type_traits>

#include "timing.hpp"

namespace judge {

inline void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

// cuBLAS is column-major, so it is asked for b x a. With floats it uses no tensor cores.
template <typename Launch, typename T>
void time_beside_cublas(const Launch& launch, float* c, const T* a, const T* b, int rows, int cols,
                        int depth) {
  constexpr bool in_floats = std::is_same_v<T, float>;
  constexpr cudaDataType type = in_floats ? CUDA_R_32F : CUDA_R_16F;
  cublasHandle_t handle = nullptr;
  check_cublas(cublasCreate(&handle));
  const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner(handle, cublasDestroy);
  const float one = 1, zero = 0;
  const double own = time_multiply(launch, rows, cols, depth);
  const double theirs = seconds_per_call([&] {
    check_cublas(cublasGemmEx(handle, in_floats ? CUBLAS_OP_N : CUBLAS_OP_T, CUBLAS_OP_N, cols,
                              rows, depth, &one, b, type, in_floats ? cols : depth, a, type, depth,
                              &zero, c, CUDA_R_32F, cols, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  });
  std::printf("speed     %.3f of cuBLAS (%.1f TFLOP/s)\n", theirs / own,
              teraflops(rows, cols, depth, theirs));
}

}  // namespace judge
