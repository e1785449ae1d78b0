// Device memory is host memory, on record so that a bad copy is refused as a GPU would refuse it.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>

#include <hip/detail/hooks.hpp>
#include <hip/detail/streams.hpp>

enum hipMemcpyKind {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault,
};

namespace hip_cpu {

class DeviceHeap {
 public:
  hipError_t allocate(void** pointer, std::size_t bytes) {
    if (answer<void*>(pointer, nullptr) != hipSuccess) return hipErrorInvalidValue;
    if (bytes == 0) return hipSuccess;
    std::size_t free = 0;
    hipMemGetInfo(&free, &free);
    if (bytes > free || posix_memalign(pointer, 256, bytes + hooks::allocation_gap) != 0) {
      return fail(hipErrorOutOfMemory);
    }
    const std::lock_guard lock(mutex_);
    sizes_[reinterpret_cast<std::uintptr_t>(*pointer)] = bytes;
    hooks::allocated(*pointer, bytes);
    return hipSuccess;
  }

  hipError_t release(void* pointer) {
    if (pointer == nullptr) return hipSuccess;
    const std::lock_guard lock(mutex_);
    if (sizes_.erase(reinterpret_cast<std::uintptr_t>(pointer)) == 0) {
      return fail(hipErrorInvalidValue);
    }
    hooks::freed(pointer);
    std::free(pointer);  // NOLINT(clang-analyzer-unix.Malloc): sizes_ held it, so it is ours.
    return hipSuccess;
  }

  bool holds(const void* pointer, std::size_t bytes) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const std::lock_guard lock(mutex_);
    const auto found = sizes_.lower_bound(address);
    return found != sizes_.end() && bytes <= found->second &&
           address - found->first <= found->second - bytes;
  }

 private:
  std::mutex mutex_;
  std::map<std::uintptr_t, std::size_t, std::greater<>> sizes_;
};

// Never destroyed: a program's own static objects may still call hipFree at exit.
inline DeviceHeap& heap() {
  static auto* const instance = new DeviceHeap;
  return *instance;
}

}  // namespace hip_cpu

template <typename T>
hipError_t hipMalloc(T** pointer, std::size_t bytes) {
  return hip_cpu::heap().allocate(reinterpret_cast<void**>(pointer), bytes);
}
inline hipError_t hipFree(void* pointer) {
  return hip_cpu::heap().release(pointer);
}

// Kernels can reach managed and pinned memory, so both count as device allocations.
template <typename T>
hipError_t hipMallocManaged(T** pointer, std::size_t bytes, unsigned /*flags*/ = 0) {
  return hipMalloc(pointer, bytes);
}
template <typename T>
hipError_t hipHostMalloc(T** pointer, std::size_t bytes, unsigned /*flags*/ = 0) {
  return hipMalloc(pointer, bytes);
}
inline hipError_t hipHostFree(void* pointer) {
  return hipFree(pointer);
}

inline hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind) {
  if (bytes == 0) return hipSuccess;
  const auto usable = [bytes](const void* pointer, bool on_device) {
    const bool checked = on_device || hip_cpu::heap().holds(pointer, 1);
    return pointer != nullptr && (!checked || hip_cpu::heap().holds(pointer, bytes));
  };
  if (!usable(to, kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToDevice) ||
      !usable(from, kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice)) {
    return hip_cpu::fail(hipErrorInvalidValue);
  }
  std::memmove(to, from, bytes);
  return hipSuccess;
}

inline hipError_t hipMemset(void* to, int value, std::size_t bytes) {
  if (bytes == 0) return hipSuccess;
  if (to == nullptr || !hip_cpu::heap().holds(to, bytes)) {
    return hip_cpu::fail(hipErrorInvalidValue);
  }
  std::memset(to, value, bytes);
  return hipSuccess;
}

inline hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                                 hipStream_t /*stream*/ = nullptr) {
  return hipMemcpy(to, from, bytes, kind);
}
inline hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes,
                                 hipStream_t /*stream*/ = nullptr) {
  return hipMemset(to, value, bytes);
}
