// Allocating. Device memory is host memory, on record so that a bad call is refused as a GPU would
// refuse it.
#pragma once

#include <cstddef>
#include <optional>

#include <hip/detail/streams.hpp>

#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostMallocWriteCombined 4
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipHostRegisterDefault 0
#define hipHostRegisterPortable 1
#define hipHostRegisterMapped 2
#define hipMemAttachGlobal 1
#define hipMemAttachHost 2
#define hipMemAttachSingle 4
#define hipCpuDeviceId (-1)

enum hipMemoryAdvise {
  hipMemAdviseSetReadMostly = 1,
  hipMemAdviseUnsetReadMostly,
  hipMemAdviseSetPreferredLocation,
  hipMemAdviseUnsetPreferredLocation,
  hipMemAdviseSetAccessedBy,
  hipMemAdviseUnsetAccessedBy,
};
enum hipMemoryType {
  hipMemoryTypeUnregistered,
  hipMemoryTypeHost,
  hipMemoryTypeDevice,
  hipMemoryTypeManaged,
};

struct hipPointerAttribute_t {
  hipMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};
struct hipExtent {
  std::size_t width, height, depth;  // The width is in bytes.
};
struct hipPitchedPtr {
  void* ptr;
  std::size_t pitch, xsize, ysize;
};

namespace hip_cpu {

HIP_CPU_CORE hipError_t allocate(void** pointer, std::size_t bytes, Memory kind);
HIP_CPU_CORE hipError_t allocate_in_stream(void** pointer, std::size_t bytes, const Stream* stream);
// Puts memory that exists already on record.
HIP_CPU_CORE hipError_t adopt(const void* start, std::size_t bytes, Memory kind);
// `kind` is what the calling function is meant to release.
HIP_CPU_CORE hipError_t release(void* pointer, Memory kind);
HIP_CPU_CORE hipError_t wait_and_release(void* pointer, Memory kind);
HIP_CPU_CORE std::optional<Memory> kind_of(const void* pointer);

inline hipError_t require_managed(const void* pointer) {
  if (kind_of(pointer) == Memory::managed) return hipSuccess;
  return misuse(hipErrorInvalidValue, "it is given memory that is not managed");
}

}  // namespace hip_cpu

inline hipExtent make_hipExtent(std::size_t width, std::size_t height, std::size_t depth) {
  return {width, height, depth};
}
inline hipPitchedPtr make_hipPitchedPtr(void* start, std::size_t pitch, std::size_t width,
                                        std::size_t height) {
  return {start, pitch, width, height};
}

template <typename T>
hipError_t hipMalloc(T** pointer, std::size_t bytes) {
  return hip_cpu::allocate((void**)pointer, bytes, hip_cpu::Memory::device);  // T may be const.
}
template <typename T>
hipError_t hipMallocAsync(T** pointer, std::size_t bytes, hipStream_t stream) {
  return hip_cpu::allocate_in_stream((void**)pointer, bytes, stream);
}
template <typename T>
hipError_t hipMallocPitch(T** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  const hipError_t status = hip_cpu::answer(pitch, (width + 511) / 512 * 512);
  return status != hipSuccess ? status : hipMalloc(pointer, *pitch * height);
}
inline hipError_t hipMalloc3D(hipPitchedPtr* memory, hipExtent extent) {
  const hipError_t status = hip_cpu::answer(memory, {nullptr, 0, extent.width, extent.height});
  if (status != hipSuccess) return status;
  return hipMallocPitch(&memory->ptr, &memory->pitch, extent.width, extent.height * extent.depth);
}
inline hipError_t hipFree(void* pointer) {
  return hip_cpu::wait_and_release(pointer, hip_cpu::Memory::device);
}
inline hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  if (const hipError_t status = hip_cpu::enqueue(stream)) return status;
  if constexpr (hip_cpu::observed) hip_cpu::observer::changes_in_stream(pointer);
  return hip_cpu::release(pointer, hip_cpu::Memory::device);
}

template <typename T>
hipError_t hipMallocManaged(T** pointer, std::size_t bytes, unsigned /*flags*/ = 0) {
  return hip_cpu::allocate((void**)pointer, bytes, hip_cpu::Memory::managed);
}
inline hipError_t hipMemPrefetchAsync(const void* pointer, std::size_t /*bytes*/, int /*device*/,
                                      hipStream_t stream = nullptr) {
  const hipError_t status = hip_cpu::enqueue(stream);
  return status != hipSuccess ? status : hip_cpu::require_managed(pointer);
}
inline hipError_t hipMemAdvise(const void* pointer, std::size_t /*bytes*/,
                               hipMemoryAdvise /*advice*/, int /*device*/) {
  return hip_cpu::require_managed(pointer);
}
inline hipError_t hipStreamAttachMemAsync(hipStream_t stream, void* pointer, std::size_t bytes = 0,
                                          unsigned /*flags*/ = hipMemAttachSingle) {
  return hipMemPrefetchAsync(pointer, bytes, 0, stream);
}

template <typename T>
hipError_t hipHostMalloc(T** pointer, std::size_t bytes, unsigned /*flags*/ = 0) {
  return hip_cpu::allocate((void**)pointer, bytes, hip_cpu::Memory::pinned);
}
inline hipError_t hipHostFree(void* pointer) {
  return hip_cpu::wait_and_release(pointer, hip_cpu::Memory::pinned);
}
#define hipHostAlloc hipHostMalloc
#define hipMallocHost hipHostMalloc
#define hipFreeHost hipHostFree

inline hipError_t hipHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  return hip_cpu::adopt(pointer, bytes, hip_cpu::Memory::registered);
}
inline hipError_t hipHostUnregister(void* pointer) {
  return hip_cpu::release(pointer, hip_cpu::Memory::registered);
}

inline hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  using hip_cpu::Memory, hip_cpu::answer;
  auto* const address = const_cast<void*>(pointer);
  const std::optional<Memory> kind = hip_cpu::kind_of(pointer);
  if (!kind) return answer(attributes, {hipMemoryTypeUnregistered, -2, nullptr, address});
  if (kind == Memory::device || kind == Memory::variable) {
    return answer(attributes, {hipMemoryTypeDevice, 0, address, nullptr});
  }
  const hipMemoryType type = kind == Memory::managed ? hipMemoryTypeManaged : hipMemoryTypeHost;
  return answer(attributes, {type, 0, address, address});
}

template <typename T>
hipError_t hipHostGetDevicePointer(T** device_pointer, void* host_pointer, unsigned /*flags*/) {
  const auto kind = hip_cpu::kind_of(host_pointer);
  if (!kind || kind == hip_cpu::Memory::device) {
    return hip_cpu::misuse(hipErrorInvalidValue, "it is given memory that is not pinned",
                           "allocate it with hipHostAlloc, or call hipHostRegister first");
  }
  return hip_cpu::answer(device_pointer, static_cast<T*>(host_pointer));
}
