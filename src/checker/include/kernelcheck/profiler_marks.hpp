// NVTX and ROCTX. No profiler listens, so they do nothing.
#pragma once

#include <cstdint>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE sizeof(nvtxEventAttributes_t)
enum { NVTX_COLOR_ARGB = 1, NVTX_MESSAGE_TYPE_ASCII = 1 };

using nvtxRangeId_t = std::uint64_t;
using roctx_range_id_t = std::uint64_t;
using nvtxDomainHandle_t = struct nvtxDomain*;
struct nvtxEventAttributes_t {
  std::uint16_t version, size;
  std::uint32_t category;
  std::int32_t colorType;
  std::uint32_t color;
  std::int32_t messageType;
  union {
    const char* ascii;
  } message;
};

#define KERNELCHECK_NOTHING(Result, name)      \
  template <typename... Arguments>             \
  Result name(const Arguments&... /*given*/) { \
    return Result();                           \
  }
KERNELCHECK_NOTHING(void, nvtxMark)
KERNELCHECK_NOTHING(void, nvtxMarkA)
KERNELCHECK_NOTHING(void, nvtxMarkEx)
KERNELCHECK_NOTHING(int, nvtxRangePush)
KERNELCHECK_NOTHING(int, nvtxRangePushA)
KERNELCHECK_NOTHING(int, nvtxRangePushEx)
KERNELCHECK_NOTHING(int, nvtxRangePop)
KERNELCHECK_NOTHING(nvtxRangeId_t, nvtxRangeStart)
KERNELCHECK_NOTHING(nvtxRangeId_t, nvtxRangeStartA)
KERNELCHECK_NOTHING(nvtxRangeId_t, nvtxRangeStartEx)
KERNELCHECK_NOTHING(void, nvtxRangeEnd)
KERNELCHECK_NOTHING(nvtxDomainHandle_t, nvtxDomainCreateA)
KERNELCHECK_NOTHING(void, nvtxDomainDestroy)
KERNELCHECK_NOTHING(int, nvtxDomainRangePushEx)
KERNELCHECK_NOTHING(int, nvtxDomainRangePop)
KERNELCHECK_NOTHING(void, nvtxNameOsThreadA)
KERNELCHECK_NOTHING(void, nvtxNameCudaStreamA)
KERNELCHECK_NOTHING(void, nvtxNameCudaEventA)
KERNELCHECK_NOTHING(void, roctxMark)
KERNELCHECK_NOTHING(void, roctxMarkA)
KERNELCHECK_NOTHING(int, roctxRangePush)
KERNELCHECK_NOTHING(int, roctxRangePushA)
KERNELCHECK_NOTHING(int, roctxRangePop)
KERNELCHECK_NOTHING(roctx_range_id_t, roctxRangeStart)
KERNELCHECK_NOTHING(roctx_range_id_t, roctxRangeStartA)
KERNELCHECK_NOTHING(void, roctxRangeStop)

namespace nvtx3 {
KERNELCHECK_NOTHING(void, mark)
struct scoped_range {
  template <typename... Arguments>
  explicit scoped_range(const Arguments&... /*given*/) {}
};
}  // namespace nvtx3
#undef KERNELCHECK_NOTHING

#define NVTX3_FUNC_RANGE()
