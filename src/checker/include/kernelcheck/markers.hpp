// What the rewriter puts into a program, to tell the checker what the compiler's hooks do not.
#pragma once

#include <cstddef>
#include <type_traits>

#include <kernelcheck/tally.hpp>
#include <kernelcheck/unit.hpp>

extern kernelcheck::View kernelcheck_views[kernelcheck::view_count];

namespace kernelcheck {

View& own_view();  // Of a block that runs unwatched.
void inline_assembly();

// `depth` counts the loops of the same function around this one, and `loop` names it.
void round_begins(unsigned depth, unsigned loop);
void loop_left(unsigned depth, unsigned loop);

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

void struct_arrives(const volatile void* start, std::size_t bytes);

// g++ calls hooks only for a variable whose address is taken. This takes a struct's, since a copy
// or a call may have brought unset members into it.
template <typename T, std::enable_if_t<std::is_class_v<T> || std::is_union_v<T>, int> = 0>
[[gnu::always_inline]] constexpr void expose(const volatile T& variable) {
  if (!__builtin_is_constant_evaluated()) struct_arrives(__builtin_addressof(variable), sizeof(T));
}
template <typename T, std::enable_if_t<!std::is_class_v<T> && !std::is_union_v<T>, int> = 0>
[[gnu::always_inline]] constexpr void expose(T /*value*/) {}

template <typename T>
[[gnu::always_inline]] constexpr T& referred(T& variable) {
  return variable;
}

inline constexpr std::size_t pad_pointers = 64;
inline constexpr std::size_t pad_bytes = pad_pointers * sizeof(void*);

// `passed_by` is `unset`, unless the variable's declaration has run. What a constructor leaves
// unset still holds what fill_after() put there.
enum class Start { set, unset, passed_by, constructed };

void fill_after(const volatile void* pad, const char* name);

void declare_local(const volatile void* start, std::size_t bytes, const char* name, Start state,
                   const volatile void* pad, const volatile void* other_pad);

// A type with a name of its own may be a reference, which is no variable.
template <typename T>
[[gnu::always_inline]] constexpr std::nullptr_t local(T& variable, const char* name, Start state,
                                                      const volatile void* pad = nullptr,
                                                      const volatile void* other_pad = nullptr) {
  if constexpr (std::is_object_v<T>) {
    constexpr bool can_be_unset = std::is_trivially_default_constructible_v<T>;
    if (!__builtin_is_constant_evaluated()) {
      declare_local(__builtin_addressof(variable), sizeof variable, name,
                    std::is_empty_v<T> ? Start::set
                    : can_be_unset     ? state
                                       : Start::constructed,
                    pad, other_pad);
    }
  }
  return nullptr;
}

}  // namespace kernelcheck

void* operator new(std::size_t bytes, kernelcheck::Placement place);
void* operator new[](std::size_t bytes, kernelcheck::Placement place);
