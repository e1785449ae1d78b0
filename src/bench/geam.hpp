// The peer: cuBLAS geam, which computes 1 x transposed A + 0 x B. It exists on NVIDIA only, and for
// elements of 4 bytes or more.
#pragma once

#include <climits>
#include <cstddef>
#include <stdexcept>
#include <string>

#include "support/shape.hpp"

#ifdef __NVCC__
#include <cublas_v2.h>

class Geam {
 public:
  Geam() { check(cublasCreate(&handle_)); }
  Geam(const Geam&) = delete;
  Geam& operator=(const Geam&) = delete;
  ~Geam() { cublasDestroy(handle_); }

  static bool takes(std::size_t element_bytes, Shape shape) {
    return element_bytes >= 4 && shape.rows <= INT_MAX && shape.cols <= INT_MAX;
  }

  template <typename T>
  void transpose(T* out, const T* in, Shape shape) const {
    if constexpr (sizeof(T) == 4) call(cublasSgeam, 1.0F, out, in, shape);
    if constexpr (sizeof(T) == 8) call(cublasDgeam, 1.0, out, in, shape);
    if constexpr (sizeof(T) == 16) call(cublasZgeam, cuDoubleComplex{1, 0}, out, in, shape);
  }

 private:
  static void check(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    throw std::runtime_error(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
  }

  // cuBLAS is column-major, so it sees the output as rows x cols.
  template <typename Function, typename Number>
  void call(Function geam, Number one, void* out, const void* in, Shape shape) const {
    const Number zero{};
    const int rows = static_cast<int>(shape.rows);
    const int cols = static_cast<int>(shape.cols);
    auto* const result = static_cast<Number*>(out);
    check(geam(handle_, CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, static_cast<const Number*>(in),
               cols, &zero, result, rows, result, rows));
  }

  cublasHandle_t handle_ = nullptr;
};
#else
struct Geam {
  static bool takes(std::size_t /*element_bytes*/, Shape /*shape*/) { return false; }

  template <typename T>
  void transpose(T* /*out*/, const T* /*in*/, Shape /*shape*/) const {
    throw std::logic_error("geam needs NVIDIA");
  }
};
#endif
