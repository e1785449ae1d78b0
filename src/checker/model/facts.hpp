// What the compiler's side tells a run: places, variables, and the marks that travel with a value.
#pragma once

#include <cstddef>
#include <cstdint>

namespace checker {

// Every value of watched code has a tag. A value with unset bits has its origin there, and a
// pointer has its object. The classes are in order, so that the greater of two tags is the one that
// a result keeps.
using Tag = std::uint32_t;
namespace tags {
inline constexpr Tag none = 0;
inline constexpr Tag lanes = 1;  // A ballot, with a bit for each of 64 lanes.
inline constexpr Tag trusted =
    2;  // It points to a launch's arguments, or to threadIdx and its kin.
inline constexpr Tag first_object = 3;
inline constexpr Tag shared = 1U << 29, part = 2U << 29, local = 3U << 29, origin = 4U << 29;
inline constexpr Tag stale = origin;  // The first origin: work that --quick left out.

constexpr Tag class_of(Tag tag) {
  return tag >= origin ? origin : tag & local;
}
}  // namespace tags

enum class ValueType : std::uint32_t { untyped, integer, real, pointer };

// An instruction of the program. Four of its members describe a load or a store.
struct Place {
  const char* file;
  std::uint32_t line;
  std::uint32_t order = 0;    // It grows along the function's text.
  std::uint32_t foreign = 0;  // It is a library's, the platform's or the checker's.
  std::uint32_t bytes = 0, alignment = 1, is_volatile = 0;
  ValueType type = ValueType::untyped;
  mutable std::uint32_t last_caller = ~0U, last_site = 0;  // Sites keeps these.
};

struct LocalVariable {
  const char* name;  // Empty for a temporary.
  const Place* declared;
  std::size_t is_array;
};

enum class Space : std::uint32_t { extern_shared, shared, device, constant, managed };

inline constexpr std::size_t variable_gap = 64;  // After each variable of the device.

struct Kernel {
  using Entry = void (*)(void* const* arguments);
  struct Parameter {
    const char* name;
    std::size_t bytes;
  };

  const char* name;
  const Parameter* parameters;
  const Tag* const* extern_arrays;  // That it can reach.
  std::size_t parameter_count, extern_array_count, most_threads, static_bytes;
  std::size_t only_barriers;  // Nothing else that it can reach orders its threads.
  std::size_t hands_off;      // It has a volatile load, or uses the result of an atomic.
  Entry watched, unwatched;
};

// In place of a hash of its registers, for a loop that counts and cannot be waiting.
inline constexpr std::uint64_t always_new = ~std::uint64_t{0};

// What C++ leaves undefined, as Clang's own checks find it.
enum class Undefined : std::uint32_t { add, subtract, multiply, negate, divide, shift, convert };

// Where a value that has none makes a difference.
enum class Effect : std::uint32_t { branch, address, printed, result, atomic, call };

// Of up to eight bytes. Two words come back from a call in registers, on every machine.
struct Marks {
  std::uint64_t unset = 0, tag = tags::none;
};

}  // namespace checker
