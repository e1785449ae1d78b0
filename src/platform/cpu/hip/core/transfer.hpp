// Copies and fills: refuse what a GPU would refuse, then move the bytes.
#pragma once

#include <cstring>
#include <functional>
#include <optional>
#include <string>

#include <hip/core/heap.hpp>
#include <hip/core/queue.hpp>
#include <hip/detail/symbols.hpp>

namespace hip_cpu {

enum class Side { host, device, either };

inline Side side_of(hipMemcpyKind kind, bool destination) {
  if (kind == hipMemcpyDefault) return Side::either;
  const hipMemcpyKind crossing = destination ? hipMemcpyHostToDevice : hipMemcpyDeviceToHost;
  return kind == crossing || kind == hipMemcpyDeviceToDevice ? Side::device : Side::host;
}

inline hipError_t require_room(std::size_t bytes, std::size_t room, const std::string& role) {
  if (bytes <= room) return hipSuccess;
  return misuse(hipErrorInvalidValue,
                "it spans " + std::to_string(bytes) + " bytes, and its " + role + " has " +
                    std::to_string(room),
                "give the call and the allocation the same size, in bytes");
}

inline hipError_t require(const Rows& rows, Side side, const std::string& role) {
  if (rows.start == nullptr) return misuse(hipErrorInvalidValue, "its " + role + " is null");
  if (rows.width > rows.pitch) {
    return misuse(hipErrorInvalidPitchValue, "its rows are wider than its " + role + "'s pitch");
  }
  const std::optional<Allocation> found = Heap::the().holding(rows.start);
  if (side == Side::device && !found) {
    bool is_symbol = false;
    if constexpr (observed) is_symbol = observer::variable_bytes(rows.start) > 0;
    return misuse(hipErrorInvalidValue, "its " + role + " is in no live device allocation",
                  is_symbol ? "copy a variable with hipMemcpyToSymbol or hipMemcpyFromSymbol" : "");
  }
  if (side == Side::host && found && found->kind == Memory::device) {
    return misuse(hipErrorInvalidValue,
                  "its direction makes the " + role + " host memory, but it is device memory",
                  "mend the direction, or the order: the destination comes first");
  }
  const std::size_t span = (rows.height - 1) * rows.pitch + rows.width;
  if (found) return require_room(span, found->bytes_from(rows.start), role);
  if constexpr (observed) {
    if (const std::size_t room = observer::host_bytes(rows.start)) {
      return require_room(span, room, role);
    }
  }
  return hipSuccess;
}

inline char* row_of(const Rows& rows, std::size_t row) {
  return static_cast<char*>(const_cast<void*>(rows.start)) + row * rows.pitch;
}

// What the host waits for.
enum class Wait { nothing, earlier_work, the_copy };

// It never waits for a copy within the device. It always waits for one within the host, and for one
// that lands in memory that is not pinned. CUDA stages what is not pinned, and then returns.
inline Wait wait_for(std::optional<Memory> to, std::optional<Memory> from, bool asked) {
  const auto on_device = [](std::optional<Memory> kind) {
    return kind == Memory::device || kind == Memory::variable;
  };
  const auto on_host = [&](std::optional<Memory> kind) {
    return !on_device(kind) && kind != Memory::managed;
  };
  if (on_device(to) && on_device(from)) return Wait::nothing;
  if (asked && on_device(to) && !from && !model().amd) return Wait::earlier_work;
  return asked || !to || (on_host(to) && on_host(from)) ? Wait::the_copy : Wait::nothing;
}

// Rows may interleave without sharing a byte.
inline bool overlap(const Rows& a, const Rows& b) {
  const std::less<> before;
  for (std::size_t i = 0, j = 0; i < a.height && j < b.height;) {
    if (!before(row_of(b, j), row_of(a, i) + a.width)) {
      ++i;
    } else if (!before(row_of(a, i), row_of(b, j) + b.width)) {
      ++j;
    } else {
      return true;
    }
  }
  return false;
}

inline hipError_t move(const Rows& to, const Rows& from, hipStream_t stream, Wait wait) {
  if (const hipError_t status = enqueue(stream)) return status;
  const hipError_t status = wait == Wait::earlier_work ? hipStreamSynchronize(stream) : hipSuccess;
  if constexpr (observed) {  // A GPU refuses nothing here. Its result is undefined.
    if (overlap(to, from)) {
      observer::call_misused("its source and its destination overlap",
                             "copy through a second buffer");
    }
  }
  for (std::size_t row = 0; row < to.height; ++row) {
    if constexpr (observed) observer::copied(row_of(to, row), row_of(from, row), to.width);
    std::memmove(row_of(to, row), row_of(from, row), to.width);
  }
  return wait == Wait::the_copy ? hipStreamSynchronize(stream) : status;
}

HIP_CPU_CORE hipError_t copy(const Rows& to, const Rows& from, hipMemcpyKind kind,
                             hipStream_t stream, bool host_waits) {
  if (to.width == 0 || to.height == 0) return hipSuccess;
  const Side to_side = side_of(kind, true);
  const Side from_side = side_of(kind, false);
  // The host's side first: a swapped direction shows there, and has a remedy.
  hipError_t status = from_side == Side::host ? require(from, from_side, "source") : hipSuccess;
  if (status == hipSuccess) status = require(to, to_side, "destination");
  if (status == hipSuccess) status = require(from, from_side, "source");
  if (status != hipSuccess) return status;
  return move(to, from, stream, wait_for(kind_of(to.start), kind_of(from.start), host_waits));
}

HIP_CPU_CORE hipError_t fill(const Rows& to, int value, hipStream_t stream, bool may_wait) {
  if (to.width == 0 || to.height == 0) return hipSuccess;
  if (const hipError_t status = require(to, Side::device, "destination")) return status;
  if (const hipError_t status = enqueue(stream)) return status;
  // Even the call that is not async waits only for memory that the host can see.
  const std::optional<Memory> kind = kind_of(to.start);
  const bool host_waits = may_wait && kind != Memory::device && kind != Memory::variable;
  for (std::size_t row = 0; row < to.height; ++row) {
    if constexpr (observed) observer::copied(row_of(to, row), nullptr, to.width);
    std::memset(row_of(to, row), value, to.width);
  }
  return host_waits ? hipStreamSynchronize(stream) : hipSuccess;
}

HIP_CPU_CORE hipError_t measure(Symbol& symbol) {
  if constexpr (observed) symbol.bytes = observer::variable_bytes(symbol.start);
  if (symbol.bytes > 0) return hipSuccess;
  return misuse(hipErrorInvalidSymbol, "its symbol is no __device__ or __constant__ variable",
                "name the variable itself, with no & and no quotes");
}

HIP_CPU_CORE hipError_t copy_symbol(Symbol& symbol, std::size_t offset, const void* other,
                                    std::size_t bytes, bool to_symbol, hipMemcpyKind kind,
                                    hipStream_t stream, bool host_waits) {
  if (const hipError_t status = measure(symbol)) return status;
  if (side_of(kind, to_symbol) == Side::host) {
    return misuse(hipErrorInvalidMemcpyDirection, "its direction makes the symbol host memory",
                  "leave the direction out");
  }
  const std::size_t room = offset < symbol.bytes ? symbol.bytes - offset : 0;
  if (const hipError_t status = require_room(bytes, room, "symbol")) return status;
  if (bytes == 0) return hipSuccess;
  const Rows inside{symbol.start + offset, bytes, bytes, 1};
  const Rows outside{other, bytes, bytes, 1};
  const hipError_t status =
      require(outside, side_of(kind, !to_symbol), to_symbol ? "source" : "destination");
  if (status != hipSuccess) return status;
  return to_symbol
             ? move(inside, outside, stream, wait_for(Memory::variable, kind_of(other), host_waits))
             : move(outside, inside, stream,
                    wait_for(kind_of(other), Memory::variable, host_waits));
}

}  // namespace hip_cpu
