// The peer: cuBLAS geam, which computes 1 x transposed A + 0 x B. It exists on NVIDIA only, and for
// one matrix with elements of 4 bytes or more.
#pragma once

#include <climits>
#include <stdexcept>
#include <string>

#include "case.hpp"

#ifdef __NVCC__
#include <cublas_v2.h>

class Geam {
 public:
  Geam() { check(cublasCreate(&handle_)); }
  Geam(const Geam&) = delete;
  Geam& operator=(const Geam&) = delete;
  ~Geam() { cublasDestroy(handle_); }

  static bool takes(const Case& job) {
    return job.element_bytes >= 4 && job.batch == 1 && job.inner == 1 && !job.in_place &&
           !job.permutes() && job.out_ld() <= INT_MAX && job.shape.cols <= INT_MAX;
  }

  template <typename T>
  void transpose(T* out, const T* in, const Case& job) const {
    if constexpr (sizeof(T) == 4) call(cublasSgeam, 1.0F, out, in, job);
    if constexpr (sizeof(T) == 8) call(cublasDgeam, 1.0, out, in, job);
    if constexpr (sizeof(T) == 16) call(cublasZgeam, cuDoubleComplex{1, 0}, out, in, job);
  }

 private:
  static void check(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    throw std::runtime_error(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
  }

  // cuBLAS is column-major, so it sees the output as rows x cols.
  template <typename Function, typename Number>
  void call(Function geam, Number one, void* out, const void* in, const Case& job) const {
    const Number zero{};
    const int rows = static_cast<int>(job.shape.rows);
    const int cols = static_cast<int>(job.shape.cols);
    const int out_ld = static_cast<int>(job.out_ld());
    auto* const result = static_cast<Number*>(out);
    check(geam(handle_, CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, static_cast<const Number*>(in),
               cols, &zero, result, out_ld, result, out_ld));
  }

  cublasHandle_t handle_ = nullptr;
};
#else
struct Geam {
  static bool takes(const Case& /*job*/) { return false; }

  template <typename T>
  void transpose(T* /*out*/, const T* /*in*/, const Case& /*job*/) const {
    throw std::logic_error("geam needs NVIDIA");
  }
};
#endif
