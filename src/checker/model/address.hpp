// Addresses as numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace checker {

// Keeps a branch out of the way of the code that runs for each access.
#define RARELY(condition) __builtin_expect(static_cast<bool>(condition), false)

using Address = std::uintptr_t;

inline Address address_of(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

template <typename T = char>
T* pointer_to(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

struct Span {
  Address start = 0;
  std::size_t bytes = 0;

  [[nodiscard]] Address end() const { return start + bytes; }
  [[nodiscard]] bool holds(Address address) const { return address - start < bytes; }
  [[nodiscard]] bool holds(Address address, std::size_t size) const {
    return size <= bytes && address - start <= bytes - size;
  }
  [[nodiscard]] bool overlaps(Span other) const {
    return start < other.end() && other.start < end();
  }
};

// Of at most 8 bytes. The usual size is spared a call.
inline void move_bytes(void* to, const void* from, std::size_t bytes) {
  bytes == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, bytes);
}

inline std::uint64_t value_at(Span span) {
  if (span.bytes == 4) {
    std::uint32_t word = 0;
    return std::memcpy(&word, pointer_to(span.start), 4), word;
  }
  std::uint64_t value = 0;
  std::memcpy(&value, pointer_to(span.start), span.bytes);
  return value;
}

// All the bits of so many bytes, up to 8.
constexpr std::uint64_t bits_of(std::size_t bytes) {
  return bytes < 8 ? (std::uint64_t{1} << 8 * bytes) - 1 : ~std::uint64_t{0};
}

}  // namespace checker
