// cuBLAS and hipBLAS as a reference: their results, and the faults of their operands.
// options: -lcublas -lnvToolsExt
#include <cublasLt.h>
#include <hipblas/hipblas.h>
#include <nvtx3/nvToolsExt.h>

#include "cases.hpp"

const float one = 1, two = 2, zero = 0;

cublasHandle_t new_handle() {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  return handle;
}

template <typename T = float>
T* holding(const std::vector<T>& values) {
  T* const data = zeros<T>(values.size());
  hipMemcpy(data, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice);
  return data;
}

template <typename T>
bool holds(const T* data, const std::vector<float>& wanted) {
  for (const float value : wanted) {
    if (float(first_of(data++)) != value) return false;
  }
  return true;
}

// A is [1 3 5; 2 4 6].
HOST_CASE(results) {
  nvtxRangePushA("results");
  cublasHandle_t handle = new_handle();
  const float* const a = holding({1, 2, 3, 4, 5, 6});
  float* c = holding({1, 1, 9, 1, 1});
  hipblasSgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_T, 2, 2, 3, &two, a, 2, a, 2, &one, c, 3);
  require(holds(c, {71, 89, 9, 89, 113}));
  cublasSgemv(handle, CUBLAS_OP_T, 2, 3, &one, a, 2, a, 2, &zero, c, 2);
  require(holds(c, {7, 89, 15, 89, 23}));
  cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 3, 2, &two, a, 2, &one, a, 3, c = zeros<float>(6),
              3);
  require(holds(c, {3, 8, 13, 8, 13, 18}));
  cublasSgemmStridedBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 2, &one, a, 2, 2, a, 2, 0,
                            &zero, c, 1, 1, 3);
  require(holds(c, {5, 11, 17}));
  const float* const* const list = holding<const float*>({a + 4, a});
  cublasSgemmBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 2, &one, list, 2, list, 2, &zero,
                     holding<float*>({c, c + 1}), 1, 2);
  require(holds(c, {61, 5}));

  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  half* const halves = holding<half>({0.5F, 3, 1});
  cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 2, a + 1, halves, CUDA_R_16F, 2, halves,
               CUDA_R_16F, 2, a, halves + 2, CUDA_R_16F, 1, CUBLAS_COMPUTE_32F,
               CUBLAS_GEMM_DEFAULT);
  require(holds(halves + 2, {19.5}) && cublasDestroy(handle) == CUBLAS_STATUS_SUCCESS);
  nvtxRangePop();
}

#define SQUARE(handle, a, lda, beta, c) \
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 16, 16, 16, &one, a, lda, a, 16, &(beta), c, 16)

HOST_CASE(a_leading_dimension_too_long) {
  auto* const a = zeros<float>();
  // finds: global access out of bounds
  // says: for A, this call reads 1084 bytes
  SQUARE(new_handle(), a, bad ? 17 : 16, zero, zeros<float>());
}

HOST_CASE(a_leading_dimension_too_short) {
  auto* const a = zeros<float>();
  // finds: API call misused
  // says: A has 16 rows, and a leading dimension of 15
  SQUARE(new_handle(), a, bad ? 15 : 16, zero, zeros<float>());
}

HOST_CASE(beta_reads_the_result) {
  float *const a = zeros<float>(), *c = nullptr;
  hipMalloc(&c, 256 * sizeof(float));
  // finds: uninitialised read of global memory
  // says: make beta 0
  SQUARE(new_handle(), a, 16, bad ? one : zero, c);
}

__global__ void fill(float* a) {
  a[threadIdx.x] = 1;
}

HOST_CASE(another_stream) {
  auto *const a = zeros<float>(), *const c = zeros<float>();
  cublasHandle_t handle = new_handle();
  hipStream_t side = nullptr;
  hipStreamCreateWithFlags(&side, hipStreamNonBlocking);
  hipDeviceSynchronize();
  if (!bad) cublasSetStream(handle, side);
  fill<<<1, 256, 0, side>>>(a);
  // finds: race on global memory
  SQUARE(handle, a, 16, zero, c);
}

CASES_MAIN
