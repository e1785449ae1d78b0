// The record of the memory that kernels can reach.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include <hip/core/queue.hpp>
#include <hip/detail/memory.hpp>

namespace hip_cpu {

struct Allocation {
  std::uintptr_t start;
  std::size_t bytes;
  Memory kind;
  bool in_stream;  // It came from hipMallocAsync.

  [[nodiscard]] std::size_t bytes_from(const void* pointer) const {
    return start + bytes - reinterpret_cast<std::uintptr_t>(pointer);
  }
};

class Heap {
 public:
  // Never destroyed: a program's own static objects may still call hipFree at exit.
  static Heap& the() {
    static auto* const instance = new Heap;
    return *instance;
  }

  void add(const void* start, std::size_t bytes, Memory kind, bool in_stream = false) {
    const std::lock_guard lock(mutex_);
    allocations_[start] = {reinterpret_cast<std::uintptr_t>(start), bytes, kind, in_stream};
  }

  std::optional<Allocation> holding(const void* pointer) {
    const std::lock_guard lock(mutex_);
    const auto found = allocations_.lower_bound(pointer);
    if (found == allocations_.end()) return std::nullopt;
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(pointer) - found->second.start;
    return offset < found->second.bytes ? std::optional(found->second) : std::nullopt;
  }

  void remove(const void* start) {
    std::unique_lock lock(mutex_);
    const auto node = allocations_.extract(start);
    lock.unlock();
    if (node) dispose(start, node.mapped().kind);
  }

  // Variables outlive a reset.
  void remove_all() {
    std::unique_lock lock(mutex_);
    const auto all = allocations_;
    lock.unlock();
    for (const auto& [start, allocation] : all) {
      if (allocation.kind != Memory::variable) remove(start);
    }
  }

 private:
  static void dispose(const void* start, [[maybe_unused]] Memory kind) {
    if constexpr (observed) {
      observer::released(start);
    } else if (kind != Memory::registered) {
      std::free(const_cast<void*>(start));  // NOLINT(clang-analyzer-unix.Malloc): it was on record
    }
  }

  std::mutex mutex_;
  std::map<const void*, Allocation, std::greater<>> allocations_;
};

// Pages are committed on first use, so the only hard limit is the machine's memory.
HIP_CPU_CORE std::size_t memory_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PAGESIZE) * sysconf(_SC_PHYS_PAGES));
}

HIP_CPU_CORE hipError_t allocate(void** pointer, std::size_t bytes, Memory kind) {
  if (const hipError_t status = answer<void*>(pointer, nullptr)) return status;
  if (const hipError_t status = require_no_host_function()) return status;
  const bool possible = bytes > 0 && bytes <= memory_bytes();
  if constexpr (observed) {
    *pointer = observer::allocate(possible ? bytes : 0, kind);
  } else if (possible && posix_memalign(pointer, 256, bytes) != 0) {
    *pointer = nullptr;
  }
  if (bytes == 0) return hipSuccess;
  if (*pointer == nullptr) return fail(hipErrorOutOfMemory);
  Heap::the().add(*pointer, bytes, kind);
  return hipSuccess;
}

HIP_CPU_CORE hipError_t allocate_in_stream(void** pointer, std::size_t bytes,
                                           const Stream* stream) {
  if (const hipError_t status = enqueue(stream)) return status;
  if (const hipError_t status = allocate(pointer, bytes, Memory::device)) return status;
  if (bytes == 0) return hipSuccess;
  Heap::the().add(*pointer, bytes, Memory::device, true);
  if constexpr (observed) observer::changes_in_stream(*pointer);
  return hipSuccess;
}

HIP_CPU_CORE hipError_t adopt(const void* start, std::size_t bytes, Memory kind) {
  if (start == nullptr || bytes == 0) return misuse(hipErrorInvalidValue, "it is given no memory");
  if (kind_of(start)) {
    return misuse(hipErrorHostMemoryAlreadyRegistered, "kernels can reach this memory already");
  }
  Heap::the().add(start, bytes, kind);
  if constexpr (observed) observer::adopted(start, bytes, kind);
  return hipSuccess;
}

HIP_CPU_CORE hipError_t release(void* pointer, Memory kind) {
  if (pointer == nullptr) return hipSuccess;
  const std::optional<Allocation> found = Heap::the().holding(pointer);
  if (!found || found->kind == Memory::variable) {
    return misuse(hipErrorInvalidValue, "it frees what is freed already, or was never allocated",
                  "free each allocation once, with the call that matches its making");
  }
  if (found->bytes_from(pointer) != found->bytes) {
    return misuse(hipErrorInvalidValue, "its pointer is not the start of the allocation",
                  "free the pointer that the allocation returned");
  }
  const bool hip_free_takes_it =
      found->kind == Memory::managed || (found->kind == Memory::pinned && model().amd);
  if (found->kind != kind && !(kind == Memory::device && hip_free_takes_it)) {
    return misuse(hipErrorInvalidValue, "it frees another kind of memory",
                  found->kind == Memory::pinned       ? "free pinned memory with hipFreeHost"
                  : found->kind == Memory::registered ? "call hipHostUnregister"
                                                      : "free it with hipFree");
  }
  Heap::the().remove(pointer);
  return hipSuccess;
}

// CUDA does not wait for memory that a stream allocated. ROCm promises to.
HIP_CPU_CORE hipError_t wait_and_release(void* pointer, Memory kind) {
  if (const hipError_t status = require_no_host_function()) return status;
  if constexpr (observed) {
    if (const std::optional<Allocation> found = Heap::the().holding(pointer)) {
      found->in_stream && !model().amd ? observer::ends_at_once(pointer) : observer::host_waits();
    }
  }
  return release(pointer, kind);
}

HIP_CPU_CORE Limits& limits() {
  static Limits own;
  return own;
}

HIP_CPU_CORE std::optional<Memory> kind_of(const void* pointer) {
  const std::optional<Allocation> found = Heap::the().holding(pointer);
  return found ? std::optional(found->kind) : std::nullopt;
}

}  // namespace hip_cpu

HIP_CPU_CORE hipError_t hipDeviceReset() {
  if (const hipError_t status = hip_cpu::require_no_host_function()) return status;
  static_cast<void>(hipDeviceSynchronize());  // A reset clears the error too.
  hip_cpu::Heap::the().remove_all();
  hip_cpu::Handles<hip_cpu::Stream>::all().reset();
  hip_cpu::Handles<hip_cpu::Event>::all().reset();
  hip_cpu::limits() = {};
  return hipSuccess;
}
