// Of CUDA's driver, only what a program of the runtime needs: the version, and tensor maps.
#pragma once

#include <cuda_runtime_api.h>

#define CUDA_VERSION CUDART_VERSION

#ifdef __cplusplus
#include <cstdint>
#include <cstring>
#include <string>

using cuuint32_t = std::uint32_t;
using cuuint64_t = std::uint64_t;

enum CUresult { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE };

inline CUresult cuInit(unsigned /*flags*/) {
  return CUDA_SUCCESS;
}
inline CUresult cuGetErrorString(CUresult error, const char** text) {
  return *text = hipGetErrorString(hipError_t(error)), CUDA_SUCCESS;
}
inline CUresult cuGetErrorName(CUresult error, const char** name) {
  return *name = error == CUDA_SUCCESS ? "CUDA_SUCCESS" : "CUDA_ERROR_INVALID_VALUE", CUDA_SUCCESS;
}

struct alignas(64) CUtensorMap_st {
  cuuint64_t opaque[16];
};
using CUtensorMap = CUtensorMap_st;

enum CUtensorMapDataType {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
};
enum CUtensorMapInterleave {
  CU_TENSOR_MAP_INTERLEAVE_NONE,
  CU_TENSOR_MAP_INTERLEAVE_16B,
  CU_TENSOR_MAP_INTERLEAVE_32B
};
enum CUtensorMapSwizzle {
  CU_TENSOR_MAP_SWIZZLE_NONE,
  CU_TENSOR_MAP_SWIZZLE_32B,
  CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B
};
enum CUtensorMapL2promotion {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B
};
enum CUtensorMapFloatOOBfill {
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
  CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
};

inline CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type,
                                       cuuint32_t dimensions, void* start, const cuuint64_t* sizes,
                                       const cuuint64_t* pitches, const cuuint32_t* box,
                                       const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                       CUtensorMapSwizzle swizzle,
                                       CUtensorMapL2promotion /*promotion*/,
                                       CUtensorMapFloatOOBfill filling) {
  using kernelcheck::TensorMap;
  const auto refuse = [](const char* reason) {
    return hip_cpu::observer::call_misused(reason, ""), CUDA_ERROR_INVALID_VALUE;
  };
  if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) hip_cpu::cannot_model("interleaved tensor maps");
  if (type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ)
    hip_cpu::cannot_model("tensor maps that round their elements");
  if (dimensions < 1 || dimensions > TensorMap::most_dimensions)
    return refuse("a tensor has from 1 to 5 dimensions");
  if (reinterpret_cast<std::uintptr_t>(start) % 16 != 0)
    return refuse("a tensor must start at a multiple of 16 bytes");
  constexpr unsigned element_bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2};
  TensorMap map{TensorMap::encoded, static_cast<char*>(start), {element_bytes[type]}};
  map.dimensions = std::uint8_t(dimensions);
  map.swizzle_bytes = std::uint8_t(swizzle == CU_TENSOR_MAP_SWIZZLE_NONE ? 0 : 16 << swizzle);
  map.fills_with_nan = filling != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
  for (unsigned i = 0; i < dimensions; ++i) {
    if (sizes[i] - 1 > UINT32_MAX)
      return refuse("each side of a tensor has from 1 to 2^32 elements");
    if (box[i] - 1 >= 256) return refuse("each side of a box has from 1 to 256 elements");
    if (steps[i] - 1 >= 8) return refuse("each element stride is from 1 to 8");
    if (i > 0 && (pitches[i - 1] % 16 != 0 || pitches[i - 1] >> 40 != 0))
      return refuse("each stride of a tensor is a multiple of 16 bytes, and below 2^40");
    if (i > 0) map.pitches[i] = pitches[i - 1];
    map.last[i] = std::uint32_t(sizes[i] - 1);
    map.box[i] = std::uint16_t(box[i]);
    map.steps[i] = std::uint8_t(steps[i]);
  }
  const unsigned row_bytes = box[0] * element_bytes[type];
  if (row_bytes % 16 != 0) return refuse("each row of a box is a multiple of 16 bytes");
  if (map.swizzle_bytes != 0 && row_bytes > map.swizzle_bytes)
    return refuse("the box's rows are wider than its swizzle");
  if (map.fills_with_nan && type < CU_TENSOR_MAP_DATA_TYPE_FLOAT16)
    return refuse("only real numbers can be filled with NaN");
  if (steps[0] != 1) hip_cpu::cannot_model("an element stride in a tensor's first dimension");
  *result = {};
  std::memcpy(result, &map, sizeof map);
  return CUDA_SUCCESS;
}
using PFN_cuTensorMapEncodeTiled = decltype(&cuTensorMapEncodeTiled);
using PFN_cuTensorMapEncodeTiled_v12000 = PFN_cuTensorMapEncodeTiled;

#define cudaEnableDefault 0
enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess,
  cudaDriverEntryPointSymbolNotFound
};

inline cudaError_t cudaGetDriverEntryPoint(const char* name, void** function,
                                           unsigned long long /*flags*/,
                                           cudaDriverEntryPointQueryResult* found = nullptr) {
  if (std::strcmp(name, "cuTensorMapEncodeTiled") != 0)
    hip_cpu::cannot_model((std::string("the driver's ") + name).c_str());
  if (found != nullptr) *found = cudaDriverEntryPointSuccess;
  return hip_cpu::answer(function, reinterpret_cast<void*>(cuTensorMapEncodeTiled));
}
inline cudaError_t cudaGetDriverEntryPointByVersion(
    const char* name, void** function, unsigned /*version*/, unsigned long long flags,
    cudaDriverEntryPointQueryResult* found = nullptr) {
  return cudaGetDriverEntryPoint(name, function, flags, found);
}
#endif
