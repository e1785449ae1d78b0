// The operators that CUB offers for its reductions and scans.
#pragma once

#include <functional>

namespace hip_cpu::collectives {

using Sum = std::plus<>;

struct Max {
  template <typename A, typename B>
  constexpr auto operator()(const A& a, const B& b) const {
    return a < b ? b : a;
  }
};

struct Min {
  template <typename A, typename B>
  constexpr auto operator()(const A& a, const B& b) const {
    return b < a ? b : a;
  }
};

template <typename KeyType, typename ValueType>
struct KeyValuePair {
  using Key = KeyType;
  using Value = ValueType;
  KeyValuePair() = default;
  constexpr KeyValuePair(const Key& its_key, const Value& its_value)
      : key(its_key), value(its_value) {}
  Key key;
  Value value;
};

// Of two equal values, these take the one with the lower key.
struct ArgMax {
  template <typename Pair>
  constexpr Pair operator()(const Pair& a, const Pair& b) const {
    return a.value < b.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

struct ArgMin {
  template <typename Pair>
  constexpr Pair operator()(const Pair& a, const Pair& b) const {
    return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

}  // namespace hip_cpu::collectives
