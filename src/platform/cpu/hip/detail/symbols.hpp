// The host's way to __device__, __constant__ and __managed__ variables.
#pragma once

#include <cstddef>
#include <type_traits>

#include <hip/detail/copies.hpp>

#define HIP_SYMBOL(variable) variable

namespace hip_cpu {

// A variable given by its name, or by its address as a pointer to void.
struct Symbol {
  template <typename T>
  Symbol(T&& given) {  // NOLINT(bugprone-forwarding-reference-overload): it is never copied
    using Given = std::remove_cv_t<std::remove_reference_t<T>>;
    if constexpr (std::is_lvalue_reference_v<T>) {
      start = (char*)&given;  // It may be const or volatile.
      bytes = sizeof given;   // NOLINT(bugprone-sizeof-expression): it may be a pointer
    } else if constexpr (std::is_same_v<Given, const void*> || std::is_same_v<Given, void*>) {
      start = (char*)given;
    }
  }

  char* start = nullptr;
  std::size_t bytes = 0;  // Unless it is unknown.
};

// Settles the variable's size, or refuses what is no variable.
HIP_CPU_CORE hipError_t measure(Symbol& symbol);
HIP_CPU_CORE hipError_t copy_symbol(Symbol& symbol, std::size_t offset, const void* other,
                                    std::size_t bytes, bool to_symbol, hipMemcpyKind kind,
                                    hipStream_t stream, bool host_waits);

}  // namespace hip_cpu

inline hipError_t hipMemcpyToSymbol(hip_cpu::Symbol symbol, const void* from, std::size_t bytes,
                                    std::size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hip_cpu::copy_symbol(symbol, offset, from, bytes, true, kind, nullptr, true);
}
inline hipError_t hipMemcpyToSymbolAsync(hip_cpu::Symbol symbol, const void* from,
                                         std::size_t bytes, std::size_t offset = 0,
                                         hipMemcpyKind kind = hipMemcpyHostToDevice,
                                         hipStream_t stream = nullptr) {
  return hip_cpu::copy_symbol(symbol, offset, from, bytes, true, kind, stream, false);
}
inline hipError_t hipMemcpyFromSymbol(void* to, hip_cpu::Symbol symbol, std::size_t bytes,
                                      std::size_t offset = 0,
                                      hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hip_cpu::copy_symbol(symbol, offset, to, bytes, false, kind, nullptr, true);
}
inline hipError_t hipMemcpyFromSymbolAsync(void* to, hip_cpu::Symbol symbol, std::size_t bytes,
                                           std::size_t offset = 0,
                                           hipMemcpyKind kind = hipMemcpyDeviceToHost,
                                           hipStream_t stream = nullptr) {
  return hip_cpu::copy_symbol(symbol, offset, to, bytes, false, kind, stream, false);
}
inline hipError_t hipGetSymbolAddress(void** address, hip_cpu::Symbol symbol) {
  if (const hipError_t status = hip_cpu::measure(symbol)) return status;
  if (!hip_cpu::kind_of(symbol.start)) {
    hip_cpu::adopt(symbol.start, symbol.bytes, hip_cpu::Memory::variable);
  }
  return hip_cpu::answer<void*>(address, symbol.start);
}
inline hipError_t hipGetSymbolSize(std::size_t* bytes, hip_cpu::Symbol symbol) {
  const hipError_t status = hip_cpu::measure(symbol);
  return status != hipSuccess ? status : hip_cpu::answer(bytes, symbol.bytes);
}
