// cuBLAS as a reference for a program's own kernels. hipblas.h gives the same calls HIP's names.
#pragma once

#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <algorithm>
#include <string>
#include <vector>

#include <kernelcheck/matrices.hpp>

enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL };
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT };
enum cublasSideMode_t { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT };
enum cublasGemmAlgo_t {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99
};
enum cublasMath_t {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH
};
enum cudaDataType {
  CUDA_R_32F,
  CUDA_R_64F,
  CUDA_R_16F,
  CUDA_R_8I,
  CUDA_C_32F,
  CUDA_C_64F,
  CUDA_R_32I = 10,
  CUDA_R_16BF = 14,
  CUDA_R_8F_E4M3 = 28,
  CUDA_R_8F_E5M2
};
using cudaDataType_t = cudaDataType;
using cublasDataType_t = cudaDataType;
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};

struct cublasContext {
  hipStream_t stream = nullptr;
  cublasPointerMode_t scalars = CUBLAS_POINTER_MODE_HOST;
};
using cublasHandle_t = cublasContext*;

namespace kernelcheck::blas {

inline std::vector<cublasHandle_t> handles;  // Those that exist.

inline cublasStatus_t refuse(cublasStatus_t status, const std::string& reason,
                             const char* remedy = "") {
  return hip_cpu::observer::call_misused(reason, remedy), status;
}

template <typename Work>
cublasStatus_t with(cublasHandle_t handle, Work work) {
  if (std::count(handles.begin(), handles.end(), handle) == 0)
    return refuse(CUBLAS_STATUS_NOT_INITIALIZED, "this handle was never created, or was destroyed");
  return work();
}

// It is also the type of alpha and beta, where it says how to compute.
struct Type {
  Type(Number own) : number(own) {}
  Type(cudaDataType type) {
    if (type == CUDA_C_32F || type == CUDA_C_64F || type > CUDA_R_16BF)
      hip_cpu::cannot_model("matrices of complex numbers or of 8-bit floats");
    number = type == CUDA_R_32F   ? Number::f32
             : type == CUDA_R_64F ? Number::f64
             : type == CUDA_R_16F ? Number::f16
             : type == CUDA_R_8I  ? Number::s8
             : type == CUDA_R_32I ? Number::s32
                                  : Number::bf16;
  }
  Type(cublasComputeType_t type) {
    const int plain = type / 2 * 2;
    number = plain == CUBLAS_COMPUTE_16F   ? Number::f16
             : plain == CUBLAS_COMPUTE_64F ? Number::f64
             : plain == CUBLAS_COMPUTE_32I ? Number::s32
                                           : Number::f32;
  }
  Number number;
};

// One matrix for each member of a batch. They lie `step` elements apart, or a list points to them.
struct Operand {
  const void* start;
  Type type;
  int stride;
  cublasOperation_t operation = CUBLAS_OP_N;
  long long step = 0;
  bool is_list = false;

  [[nodiscard]] Matrix matrix(const char* name, int member, int rows, int columns) const {
    const char* own = static_cast<const char*>(start) + member * step * (bits_of(type.number) / 8);
    if (const Matrix entry{name, static_cast<void* const*>(start) + member, Number::u64, 1, 1, 1};
        is_list)
      own = is_in_bounds(entry, false)
                ? reinterpret_cast<const char*>(std::uintptr_t(read_matrix(entry)[0]))
                : nullptr;
    const bool transposed = operation != CUBLAS_OP_N;
    return {
        name,   own,       type.number, transposed ? columns : rows, transposed ? rows : columns,
        stride, transposed};
  }
};

inline double scalar(cublasHandle_t handle, const void* at, Number type) {
  if (const Matrix one{"a scalar", at, type, 1, 1, 1};
      handle->scalars == CUBLAS_POINTER_MODE_DEVICE)
    return is_in_bounds(one, false) ? read_matrix(one)[0] : 0;
  if (type == Number::f16) return *static_cast<const __half*>(at);
  if (type == Number::s32) return *static_cast<const int*>(at);
  return type == Number::f64 ? *static_cast<const double*>(at) : *static_cast<const float*>(at);
}

inline cublasStatus_t require_usable(const Matrix& matrix, bool is_used, bool writes) {
  if (matrix.rows < 0 || matrix.columns < 0)
    return refuse(CUBLAS_STATUS_INVALID_VALUE, "a size is negative");
  if (matrix.stride < std::max<std::int64_t>(matrix.rows, 1)) {
    return refuse(CUBLAS_STATUS_INVALID_VALUE,
                  std::string(matrix.name) + " has " + std::to_string(matrix.rows) +
                      " rows, and a leading dimension of " + std::to_string(matrix.stride),
                  "a matrix lies column by column: give the distance from one column to the next");
  }
  return !is_used || is_in_bounds(matrix, writes) ? CUBLAS_STATUS_SUCCESS
                                                  : CUBLAS_STATUS_EXECUTION_FAILED;
}

// C = alpha A B + beta C, or with no `k`, C = alpha A + beta B. What a zero multiplies is not read.
inline cublasStatus_t combine(cublasHandle_t handle, int m, int n, std::optional<int> k,
                              const void* alpha_at, const void* beta_at, Type scalars, Operand a,
                              Operand b, Operand c, int batch = 1) {
  return with(handle, [&] {
    if (hip_cpu::enqueue(handle->stream) != hipSuccess) return CUBLAS_STATUS_EXECUTION_FAILED;
    const double alpha = scalar(handle, alpha_at, scalars.number),
                 beta = scalar(handle, beta_at, scalars.number);
    for (int member = 0; member < batch; ++member) {
      const Matrix left = a.matrix("A", member, m, k.value_or(n)),
                   right = b.matrix("B", member, k.value_or(m), n),
                   result = c.matrix("C", member, m, n);
      if (const cublasStatus_t status = require_usable(left, alpha != 0, false)) return status;
      if (const cublasStatus_t status = require_usable(right, (k ? alpha : beta) != 0, false))
        return status;
      if (const cublasStatus_t status = require_usable(result, true, true)) return status;
      std::vector<double> sum = alpha == 0 ? std::vector<double>(std::size_t(m) * n)
                                : k        ? product_of(left, right)
                                           : read_matrix(left);
      const std::vector<double> added =
          beta == 0 ? std::vector<double>() : read_matrix(k ? result : right);
      for (std::size_t i = 0; (alpha != 1 || beta != 0) && i < sum.size(); ++i)
        sum[i] = alpha * sum[i] + (beta == 0 ? 0 : beta * added[i]);
      write_matrix(result, sum);
    }
    return CUBLAS_STATUS_SUCCESS;
  });
}

inline cublasStatus_t copy(void* to, int to_stride, const void* from, int from_stride, int rows,
                           int columns, std::size_t bytes, hipMemcpyKind kind) {
  return hipMemcpy2D(to, to_stride * bytes, from, from_stride * bytes, rows * bytes, columns,
                     kind) == hipSuccess
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace kernelcheck::blas

inline cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return *handle = kernelcheck::blas::handles.emplace_back(new cublasContext),
         CUBLAS_STATUS_SUCCESS;
}
inline cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  using kernelcheck::blas::handles;
  return kernelcheck::blas::with(handle, [&] {
    handles.erase(std::find(handles.begin(), handles.end(), handle));
    delete handle;
    return CUBLAS_STATUS_SUCCESS;
  });
}

#define KERNELCHECK_SETTING(name, Parameter, deed)                                       \
  inline cublasStatus_t cublas##name(cublasHandle_t handle, Parameter value) {           \
    return kernelcheck::blas::with(handle, [&] { return deed, CUBLAS_STATUS_SUCCESS; }); \
  }
KERNELCHECK_SETTING(SetStream, hipStream_t, handle->stream = value)
KERNELCHECK_SETTING(GetStream, hipStream_t*, *value = handle->stream)
KERNELCHECK_SETTING(SetPointerMode, cublasPointerMode_t, handle->scalars = value)
KERNELCHECK_SETTING(GetPointerMode, cublasPointerMode_t*, *value = handle->scalars)
KERNELCHECK_SETTING(SetMathMode, cublasMath_t, void(value))
#undef KERNELCHECK_SETTING

inline const char* cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS ? "success" : "the checker stopped the call";
}

inline cublasStatus_t cublasSetMatrix(int rows, int columns, int bytes, const void* from,
                                      int from_stride, void* to, int to_stride) {
  return kernelcheck::blas::copy(to, to_stride, from, from_stride, rows, columns, bytes,
                                 hipMemcpyHostToDevice);
}
inline cublasStatus_t cublasGetMatrix(int rows, int columns, int bytes, const void* from,
                                      int from_stride, void* to, int to_stride) {
  return kernelcheck::blas::copy(to, to_stride, from, from_stride, rows, columns, bytes,
                                 hipMemcpyDeviceToHost);
}
inline cublasStatus_t cublasSetVector(int count, int bytes, const void* from, int from_step,
                                      void* to, int to_step) {
  return cublasSetMatrix(1, count, bytes, from, from_step, to, to_step);
}
inline cublasStatus_t cublasGetVector(int count, int bytes, const void* from, int from_step,
                                      void* to, int to_step) {
  return cublasGetMatrix(1, count, bytes, from, from_step, to, to_step);
}

#define KERNELCHECK_GEMM_START \
  cublasHandle_t handle, cublasOperation_t of_a, cublasOperation_t of_b, int m, int n, int k

inline cublasStatus_t cublasGemmStridedBatchedEx(
    KERNELCHECK_GEMM_START, const void* alpha, const void* a, cudaDataType a_type, int lda,
    long long a_step, const void* b, cudaDataType b_type, int ldb, long long b_step,
    const void* beta, void* c, cudaDataType c_type, int ldc, long long c_step, int batch,
    kernelcheck::blas::Type scalars, cublasGemmAlgo_t /*algorithm*/) {
  return kernelcheck::blas::combine(handle, m, n, k, alpha, beta, scalars,
                                    {a, a_type, lda, of_a, a_step}, {b, b_type, ldb, of_b, b_step},
                                    {c, c_type, ldc, CUBLAS_OP_N, c_step}, batch);
}
inline cublasStatus_t cublasGemmBatchedEx(KERNELCHECK_GEMM_START, const void* alpha,
                                          const void* const* a, cudaDataType a_type, int lda,
                                          const void* const* b, cudaDataType b_type, int ldb,
                                          const void* beta, void* const* c, cudaDataType c_type,
                                          int ldc, int batch, kernelcheck::blas::Type scalars,
                                          cublasGemmAlgo_t /*algorithm*/) {
  return kernelcheck::blas::combine(
      handle, m, n, k, alpha, beta, scalars, {a, a_type, lda, of_a, 0, true},
      {b, b_type, ldb, of_b, 0, true}, {c, c_type, ldc, CUBLAS_OP_N, 0, true}, batch);
}
inline cublasStatus_t cublasGemmEx(KERNELCHECK_GEMM_START, const void* alpha, const void* a,
                                   cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                                   int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                                   kernelcheck::blas::Type scalars,
                                   cublasGemmAlgo_t /*algorithm*/) {
  return kernelcheck::blas::combine(handle, m, n, k, alpha, beta, scalars, {a, a_type, lda, of_a},
                                    {b, b_type, ldb, of_b}, {c, c_type, ldc});
}
inline cublasStatus_t cublasSgemmEx(KERNELCHECK_GEMM_START, const float* alpha, const void* a,
                                    cudaDataType a_type, int lda, const void* b,
                                    cudaDataType b_type, int ldb, const float* beta, void* c,
                                    cudaDataType c_type, int ldc) {
  return cublasGemmEx(handle, of_a, of_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                      c_type, ldc, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}

// A vector is a matrix of one row, whose leading dimension is its increment.
#define KERNELCHECK_PRODUCTS(letter, T, type)                                                      \
  inline cublasStatus_t cublas##letter##gemm(KERNELCHECK_GEMM_START, const T* alpha, const T* a,   \
                                             int lda, const T* b, int ldb, const T* beta, T* c,    \
                                             int ldc) {                                            \
    return cublasGemmEx(handle, of_a, of_b, m, n, k, alpha, a, type, lda, b, type, ldb, beta, c,   \
                        type, ldc, type, CUBLAS_GEMM_DEFAULT);                                     \
  }                                                                                                \
  inline cublasStatus_t cublas##letter##gemmBatched(                                               \
      KERNELCHECK_GEMM_START, const T* alpha, const T* const* a, int lda, const T* const* b,       \
      int ldb, const T* beta, T* const* c, int ldc, int batch) {                                   \
    return cublasGemmBatchedEx(handle, of_a, of_b, m, n, k, alpha, (const void* const*)a, type,    \
                               lda, (const void* const*)b, type, ldb, beta, (void* const*)c, type, \
                               ldc, batch, type, CUBLAS_GEMM_DEFAULT);                             \
  }                                                                                                \
  inline cublasStatus_t cublas##letter##gemmStridedBatched(                                        \
      KERNELCHECK_GEMM_START, const T* alpha, const T* a, int lda, long long a_step, const T* b,   \
      int ldb, long long b_step, const T* beta, T* c, int ldc, long long c_step, int batch) {      \
    return cublasGemmStridedBatchedEx(handle, of_a, of_b, m, n, k, alpha, a, type, lda, a_step, b, \
                                      type, ldb, b_step, beta, c, type, ldc, c_step, batch, type,  \
                                      CUBLAS_GEMM_DEFAULT);                                        \
  }                                                                                                \
  inline cublasStatus_t cublas##letter##gemv(                                                      \
      cublasHandle_t handle, cublasOperation_t of_a, int m, int n, const T* alpha, const T* a,     \
      int lda, const T* x, int x_step, const T* beta, T* y, int y_step) {                          \
    if (x_step < 0 || y_step < 0) hip_cpu::cannot_model("a vector with a negative increment");     \
    if (of_a != CUBLAS_OP_N) std::swap(m, n);                                                      \
    return kernelcheck::blas::combine(handle, m, 1, n, alpha, beta, type, {a, type, lda, of_a},    \
                                      {x, type, x_step, CUBLAS_OP_T},                              \
                                      {y, type, y_step, CUBLAS_OP_T});                             \
  }                                                                                                \
  inline cublasStatus_t cublas##letter##geam(                                                      \
      cublasHandle_t handle, cublasOperation_t of_a, cublasOperation_t of_b, int m, int n,         \
      const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {    \
    return kernelcheck::blas::combine(handle, m, n, std::nullopt, alpha, beta, type,               \
                                      {a, type, lda, of_a}, {b, type, ldb, of_b}, {c, type, ldc}); \
  }
KERNELCHECK_PRODUCTS(S, float, CUDA_R_32F)
KERNELCHECK_PRODUCTS(D, double, CUDA_R_64F)
KERNELCHECK_PRODUCTS(H, __half, CUDA_R_16F)
#undef KERNELCHECK_PRODUCTS
#undef KERNELCHECK_GEMM_START

// Every other call builds, and is refused when it is made.
#define KERNELCHECK_REFUSED(name)                      \
  template <typename... Arguments>                     \
  cublasStatus_t name(const Arguments&... /*given*/) { \
    hip_cpu::cannot_model(#name);                      \
  }
#define KERNELCHECK_REFUSED_ONE(name) \
  KERNELCHECK_REFUSED(cublas##name) KERNELCHECK_REFUSED(hipblas##name)
#define KERNELCHECK_REFUSED_COMPLEX(name) \
  KERNELCHECK_REFUSED_ONE(C##name) KERNELCHECK_REFUSED_ONE(Z##name)
#define KERNELCHECK_REFUSED_EACH(name) \
  KERNELCHECK_REFUSED_ONE(S##name)     \
  KERNELCHECK_REFUSED_ONE(D##name) KERNELCHECK_REFUSED_COMPLEX(name)
// clang-format off
#define KERNELCHECK_OTHER_CALLS(ONE, COMPLEX, EACH) \
  EACH(asum) EACH(axpy) EACH(copy) EACH(dot) EACH(dotc) EACH(dotu) EACH(nrm2) EACH(rot) \
  EACH(rotg) EACH(rotm) EACH(rotmg) EACH(scal) EACH(swap) EACH(gbmv) EACH(ger) EACH(gerc) \
  EACH(geru) EACH(hemm) EACH(hemv) EACH(her) EACH(herk) EACH(sbmv) EACH(spmv) EACH(spr) \
  EACH(spr2) EACH(symm) EACH(symv) EACH(syr) EACH(syr2) EACH(syr2k) EACH(syrk) EACH(syrkx) \
  EACH(tbmv) EACH(tbsv) EACH(tpmv) EACH(tpsv) EACH(trmm) EACH(trmv) EACH(trsm) EACH(trsv) \
  EACH(dgmm) EACH(trsmBatched) EACH(gemvBatched) EACH(gemvStridedBatched) EACH(getrfBatched) \
  EACH(getriBatched) EACH(getrsBatched) EACH(geqrfBatched) EACH(gelsBatched) EACH(matinvBatched) \
  COMPLEX(gemm) COMPLEX(gemmBatched) COMPLEX(gemmStridedBatched) COMPLEX(gemv) COMPLEX(geam) \
  ONE(Isamax) ONE(Idamax) ONE(Icamax) ONE(Izamax) ONE(Isamin) ONE(Idamin) ONE(Icamin) \
  ONE(Izamin) ONE(Scnrm2) ONE(Dznrm2) ONE(Scasum) ONE(Dzasum) ONE(Csscal) ONE(Zdscal) \
  ONE(AxpyEx) ONE(DotEx) ONE(Nrm2Ex) ONE(ScalEx) ONE(GetVersion) ONE(GetMathMode) \
  ONE(SetWorkspace) ONE(SetAtomicsMode) ONE(SetMatrixAsync) ONE(GetMatrixAsync) \
  ONE(SetVectorAsync) ONE(GetVectorAsync)
// clang-format on
KERNELCHECK_OTHER_CALLS(KERNELCHECK_REFUSED_ONE, KERNELCHECK_REFUSED_COMPLEX,
                        KERNELCHECK_REFUSED_EACH)
