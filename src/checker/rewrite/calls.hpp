// Passes on what only the source knows about a runtime call's arguments.
#pragma once

#include <string>

#include "syntax.hpp"

namespace rewriter {

// hipMalloc(&name, ...) lets findings call the allocation by that name.
inline void name_allocations(Tokens& t) {
  for (Index i = 1; i < t.size(); ++i) {
    if (!t.is(i, {"hipMalloc", "hipMallocAsync", "hipMallocManaged", "hipMallocPitch",
                  "hipHostMalloc"}) ||
        !t.is(i + 1, "(")) {
      continue;
    }
    const Index comma = end_of_item(t, i + 2);
    Index first = i + 2;
    while (first < comma && !t.is(first, "&")) ++first;
    Index last = comma - 1;
    while (t.is(last, ")") && t.partner(last) < first) --last;
    const std::string name = t.spelled(first + 1, last);
    if (name.empty() || t.is(i - 1, "hipError_t")) continue;
    t[i + 1].after += "(::kernelcheck::name_next_allocation(" + literal(name) + "), ";
    t[comma].before += ")";
  }
}

// A copy from or to `array` or `&variable` can be held to that size.
inline void size_copies(Tokens& t) {
  for (Index i = 1; i < t.size(); ++i) {
    if (!starts_with(t.text(i), "hipMemcpy") || !t.is(i + 1, "(") || t.is(i - 1, "hipError_t") ||
        contains(t.text(i), "3D")) {
      continue;
    }
    // A symbol is the device's, and the host must not read it.
    Index symbol = starts_with(t.text(i), "hipMemcpyTo") ? i + 2 : 0;
    if (starts_with(t.text(i), "hipMemcpyFrom")) symbol = end_of_item(t, i + 2) + 1;
    for (Index name = i + 2; name < t.partner(i + 1); name = t.next(name)) {
      const Index first = t.is(name - 1, "&") ? name - 1 : name;
      const Index start = t.is(first - 1, ")") && t.is(t.partner(first - 1) + 1, "void")
                              ? t.partner(first - 1)
                              : first;
      if (!t.is_word(name) || t.is(name, {"__null", "this"}) || name == symbol ||
          !t.is(start - 1, {"(", ","}) || !t.is(name + 1, ",")) {
        continue;
      }
      const std::string text(t.text(name));
      t[start].before +=
          first < name
              ? "(::kernelcheck::size_next_copy(&" + text + ", sizeof " + text + "), "
              : "(::kernelcheck::size_next_copy_if_array<decltype(" + text + ")>(" + text + "), ";
      t[name].after += ")";
    }
  }
}

}  // namespace rewriter
