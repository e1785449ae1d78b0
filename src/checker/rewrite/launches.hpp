// Turns kernel<<<...>>> into a call that g++ accepts, and marks where each kernel begins.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "syntax.hpp"

namespace rewriter {

using Names = std::set<std::string_view>;

// Returns the kernels' names. Bounds may stand on an earlier declaration than the definition.
inline Names mark_kernels(Tokens& t) {
  Names names;
  std::map<std::string_view, std::string> declared_bounds;
  for (Index i = 1; i < t.size(); ++i) {
    if (!t.is(i, "__global__")) continue;
    const Declaration kernel = parse_declaration(t, i);
    if (kernel.parameters == 0) continue;
    const std::string_view name = t.text(kernel.names[0]);
    names.insert(name);
    std::string bounds;
    for (Index k = start_of_declaration(t, i); k < kernel.end; ++k) {
      if (t.is(k, "__launch_bounds__")) bounds = ", " + t.spelled(k + 2, t.partner(k + 1) - 1);
    }
    if (!t.is(kernel.end, "{")) {
      declared_bounds[name] = bounds;
      continue;
    }
    t[kernel.end].after += "::kernelcheck::Kernel kernelcheck_kernel(__func__" +
                           (bounds.empty() ? declared_bounds[name] : bounds) + ");";
  }
  return names;
}

// Template arguments may hold < and > as operators, so the name is found first, and not the "<".
inline Index name_before_arguments(const Tokens& t, Index close, const Names& kernels) {
  Index paired = 0;
  for (Index i = close; !t.is(i, {";", "{", "}", "(", ""}); i = t.previous(i)) {
    if (!t.is_word(i) || !t.is(i + 1, "<")) continue;
    if (kernels.count(t.text(i)) > 0) return i;
    if (paired == 0 && after_angles(t, i + 1) == close + 1) paired = i;
  }
  return paired == 0 ? close : paired;
}

// Walks back over an expression such as ns::kernel<float>, (*pointer), pick(0) or table[i].kernel.
inline Index start_of_operand(const Tokens& t, Index last, const Names& kernels) {
  const auto ends_operand = [&](Index i) {
    if (t.is(i, ")")) {
      return !t.is(t.previous(i), {"if", "for", "while", "switch", "constexpr"}) &&
             !t.is(i - 1, "void");
    }
    return t.is(i, {"]", ">"}) || (t.is_word(i) && !t.is(i, {"else", "do", "return"}));
  };
  Index first = t.is(last, ">") ? name_before_arguments(t, last, kernels) : t.previous(last) + 1;
  if (t.is(first, {"(", "["})) {
    return ends_operand(first - 1) ? start_of_operand(t, first - 1, kernels) : first;
  }
  if (t.is(first - 1, "template")) --first;
  if (!t.is(first - 1, {"::", ".", "->"})) return first;
  return ends_operand(first - 2) ? start_of_operand(t, first - 2, kernels) : first - 1;
}

inline bool three(const Tokens& t, Index i, std::string_view sign) {
  return t.is(i, sign) && t.is(i + 1, sign) && t.is(i + 2, sign);
}

inline bool opens_launch(const Tokens& t, Index i) {
  return three(t, i, "<") && !t.is(i - 1, "operator");
}

inline void rewrite_launches(Tokens& t, const Names& kernels) {
  for (Index open = 1; open < t.size(); ++open) {
    if (!opens_launch(t, open)) continue;
    Index close = open + 3;
    while (!t.is(close, {";", ""}) && !(three(t, close, ">") && t.is(close + 3, "("))) {
      close = t.next(close);
    }
    if (!t.is(close, ">")) continue;  // The compiler will say what is wrong.
    t[start_of_operand(t, open - 1, kernels)].before += " HIP_CPU_KERNEL(";
    t.erase(open, open + 2);
    t.erase(close, close + 2);
    t[open].replacement = ").configure(";
    t[close].replacement = ")";
  }
}

// hipLaunchKernel((void*)kernel, ...) needs the kernel's type, which the cast would hide.
inline void uncast_kernels(Tokens& t) {
  for (Index i = 1; i < t.size(); ++i) {
    if (!t.is(i, "hipLaunchKernel") || !t.is(i + 1, "(")) continue;
    if (t.is(i + 2, "reinterpret_cast")) t.erase(i + 2, after_angles(t, i + 3) - 1);
    if (t.is(i + 2, "(") && t.is(i + 3, {"void", "const"})) t.erase(i + 2, t.partner(i + 2));
  }
}

}  // namespace rewriter
