// Copying and filling. Every form is a case of one: some rows of some bytes.
#pragma once

#include <cstddef>

#include <hip/detail/memory.hpp>

enum hipMemcpyKind {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault,
};

struct hipPos {
  std::size_t x, y, z;
};
struct hipMemcpy3DParms {
  void* srcArray;  // Arrays belong to textures, and must be null.
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  void* dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
};

namespace hip_cpu {

struct Rows {
  const void* start;
  std::size_t pitch, width, height;
};

HIP_CPU_CORE hipError_t copy(const Rows& to, const Rows& from, hipMemcpyKind kind,
                             hipStream_t stream, bool host_waits);
HIP_CPU_CORE hipError_t fill(const Rows& to, int value, hipStream_t stream, bool may_wait);

inline Rows slice(hipPitchedPtr memory, hipPos at, hipExtent extent, std::size_t z) {
  const std::size_t offset = ((at.z + z) * memory.ysize + at.y) * memory.pitch + at.x;
  return {static_cast<char*>(memory.ptr) + offset, memory.pitch, extent.width, extent.height};
}

inline hipError_t copy_slices(const hipMemcpy3DParms& p, hipStream_t stream, bool host_waits) {
  hipError_t status = hipSuccess;
  for (std::size_t z = 0; z < p.extent.depth && status == hipSuccess; ++z) {
    status = copy(slice(p.dstPtr, p.dstPos, p.extent, z), slice(p.srcPtr, p.srcPos, p.extent, z),
                  p.kind, stream, host_waits);
  }
  return status;
}

inline hipError_t fill_slices(hipPitchedPtr to, int value, hipExtent extent, hipStream_t stream,
                              bool may_wait) {
  hipError_t status = hipSuccess;
  for (std::size_t z = 0; z < extent.depth && status == hipSuccess; ++z) {
    status = fill(slice(to, {}, extent, z), value, stream, may_wait);
  }
  return status;
}

}  // namespace hip_cpu

inline hipPos make_hipPos(std::size_t x, std::size_t y, std::size_t z) {
  return {x, y, z};
}

inline hipError_t hipMemcpy2D(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              hipMemcpyKind kind) {
  return hip_cpu::copy({to, to_pitch, width, height}, {from, from_pitch, width, height}, kind,
                       nullptr, true);
}
inline hipError_t hipMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                                   std::size_t from_pitch, std::size_t width, std::size_t height,
                                   hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return hip_cpu::copy({to, to_pitch, width, height}, {from, from_pitch, width, height}, kind,
                       stream, false);
}
inline hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind) {
  return hipMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}
inline hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                                 hipStream_t stream = nullptr) {
  return hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}
inline hipError_t hipMemcpyWithStream(void* to, const void* from, std::size_t bytes,
                                      hipMemcpyKind kind, hipStream_t stream) {
  const hipError_t status = hipMemcpyAsync(to, from, bytes, kind, stream);
  return status != hipSuccess ? status : hipStreamSynchronize(stream);
}
inline hipError_t hipMemcpyHtoD(void* to, const void* from, std::size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}
inline hipError_t hipMemcpyDtoH(void* to, const void* from, std::size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}
inline hipError_t hipMemcpyDtoD(void* to, const void* from, std::size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}
inline hipError_t hipMemcpy3D(const hipMemcpy3DParms* parameters) {
  return hip_cpu::copy_slices(*parameters, nullptr, true);
}
inline hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* parameters,
                                   hipStream_t stream = nullptr) {
  return hip_cpu::copy_slices(*parameters, stream, false);
}

inline hipError_t hipMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                                   std::size_t height, hipStream_t stream = nullptr) {
  return hip_cpu::fill({to, pitch, width, height}, value, stream, false);
}
inline hipError_t hipMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                              std::size_t height) {
  return hip_cpu::fill({to, pitch, width, height}, value, nullptr, true);
}
inline hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes,
                                 hipStream_t stream = nullptr) {
  return hipMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
inline hipError_t hipMemset(void* to, int value, std::size_t bytes) {
  return hipMemset2D(to, bytes, value, bytes, 1);
}
inline hipError_t hipMemset3DAsync(hipPitchedPtr to, int value, hipExtent extent,
                                   hipStream_t stream = nullptr) {
  return hip_cpu::fill_slices(to, value, extent, stream, false);
}
inline hipError_t hipMemset3D(hipPitchedPtr to, int value, hipExtent extent) {
  return hip_cpu::fill_slices(to, value, extent, nullptr, true);
}
