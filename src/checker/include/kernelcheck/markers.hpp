// What the rewriter puts into a program, to tell the checker what the compiler's hooks do not.
#pragma once

#include <cstddef>
#include <type_traits>

#include <kernelcheck/tally.hpp>

namespace kernelcheck {

// Every variable that kernels may touch starts a slot of its own. That leaves a gap after it, so
// that an overrun cannot pass as its neighbour, and makes finding it a look-up in a table.
inline constexpr std::size_t slot_bytes = std::size_t{1} << 16;

// A GPU points every extern array at one buffer. So does the checker, but it maps that buffer at
// several addresses, to see through which array an access came. Views are aligned less widely than
// slots, so that the linker puts them between the last slot and the host's variables.
struct alignas(slot_bytes / 2) View {
  char before[4 * slot_bytes];
  char bytes[4 * slot_bytes];
  char after[8 * slot_bytes];
};
inline constexpr std::size_t view_count = 16;

enum class Space { shared, device, constant, managed };

// The first object in a kernel's body.
struct Kernel {
  explicit Kernel(const char* name, std::size_t most_threads = 0, std::size_t = 0, std::size_t = 0);
  ~Kernel();
};

// Lives while a loop runs. One that `waits` stores nothing: it may be waiting for another thread.
struct Loop {
  explicit Loop(bool waits);
  ~Loop();
  static void next_round();
};

// These surround a variable's declaration. A GPU runs no constructor for it, so none is watched.
void declaration_begins();
void declaration_ends();
bool declare(const volatile void* start, std::size_t bytes, const char* name, Space space);

bool name_view(std::size_t view, const char* name);

// Tells the size of a host variable that the next copy is given.
void size_next_copy(const volatile void* start, std::size_t bytes);
template <typename Declared, typename Decayed>
void size_next_copy_if_array([[maybe_unused]] Decayed argument) {
  if constexpr (std::extent_v<std::remove_reference_t<Declared>> != 0) {
    size_next_copy(argument, sizeof(Declared));
  }
}

void index_at_end(std::size_t extent);

// The extent of an array whose elements are reached by their address, or else 0.
template <typename Array, bool atomic, typename Bare = std::remove_reference_t<Array>>
inline constexpr std::size_t extent_to_check =
    atomic || std::is_class_v<std::remove_extent_t<Bare>> ? std::extent_v<Bare> : 0;

template <typename Array, bool atomic, typename Index,
          std::enable_if_t<(extent_to_check<Array, atomic> > 1), int> = 0>
constexpr Index index(Index value) {
  if (static_cast<std::size_t>(value) == extent_to_check<Array, atomic>) {
    index_at_end(extent_to_check<Array, atomic>);
  }
  return value;
}
template <typename Array, bool atomic, typename Index,
          std::enable_if_t<(extent_to_check<Array, atomic> <= 1), int> = 0>
[[gnu::always_inline]] constexpr Index index(Index value) {
  return value;
}

struct Placement {
  void* start;
};

inline constexpr std::size_t guard_bytes = 512;

// Lives as long as a thread's local variable. One that was given no value holds numbers of
// `unset_bytes` each. One with no `initial` is a single number, and has no guard zones.
struct Local {
  Local(const volatile void* start, const volatile void* initial, std::size_t bytes,
        std::size_t unset_bytes, const char* name);
  ~Local();
};

template <typename T>
inline constexpr std::size_t number_bytes = std::is_arithmetic_v<std::remove_all_extents_t<T>>
                                                ? sizeof(std::remove_all_extents_t<T>)
                                                : 0;

// A thread's local array, moved between two zones that nothing may touch.
template <typename Array>
struct Guarded {
  Guarded(const Array& initial, bool unset, const char* name)
      : local(bytes, &initial, sizeof bytes, unset ? number_bytes<Array> : 0, name) {}
  Array& array() { return *reinterpret_cast<Array*>(bytes); }

  char before[guard_bytes];
  alignas(Array) alignas(16) char bytes[sizeof(Array)];
  char after[guard_bytes];
  Local local;
};

}  // namespace kernelcheck

void* operator new(std::size_t bytes, kernelcheck::Placement place);
void* operator new[](std::size_t bytes, kernelcheck::Placement place);
