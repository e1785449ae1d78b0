// Chooses the input that the replay shows: the one that fails, or else the first that is over
// budget, or else the first that is large enough to learn from.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <type_traits>

#include "support/costs.hpp"

namespace judge {

#if COSTS_ARE_COUNTED

class Scenes {
 public:
  void begin(const char* input) {
    elements_ = 0;
    kernelcheck::begin_scene(input);
  }

  // An input that fails never gets here.
  void end(bool over_budget) const {
    constexpr std::size_t enough = 36;
    kernelcheck::end_scene(over_budget ? enough + 1 : std::min(elements_, enough));
  }

  template <typename T>
  void add_matrix(const T* start, int rows, int cols) {
    const char* const element = std::is_floating_point_v<T> ? "float"
                                : std::is_same_v<T, char>   ? "char"
                                : std::is_unsigned_v<T>     ? "unsigned"
                                : std::is_integral_v<T>     ? "int"
                                                            : "half";
    char type[64];
    std::snprintf(type, sizeof type, "%s[%d][%d]", element, rows, cols);
    kernelcheck::describe_allocation(start, type);
    elements_ += static_cast<std::size_t>(rows) * static_cast<std::size_t>(cols);
  }

  template <typename T>
  static void mark_wrong(const T* element, const T& expected) {
    kernelcheck::mark_wrong(element, &expected, sizeof expected);
  }

 private:
  std::size_t elements_ = 0;
};

#else

// A GPU makes no replay.
struct Scenes {
  void begin(const char* /*input*/) {}
  void end(bool /*over_budget*/) const {}
  void add_matrix(const void* /*start*/, int /*rows*/, int /*cols*/) {}
  template <typename T>
  static void mark_wrong(const T* /*element*/, const T& /*expected*/) {}
};

#endif

inline Scenes scenes;

}  // namespace judge
