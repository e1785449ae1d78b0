// As under nvcc, a launch sets a configuration and then calls the kernel, which on the host's side
// is a stub. So overloads, templates and default arguments work as in any call.
#pragma once

#include <map>
#include <set>
#include <string>

#include "functions.hpp"

namespace rewriter {

using Names = std::set<Text>;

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

inline bool three(const Tokens& t, Index i, const char* sign) {
  return t.is(i, sign) && t.is(i + 1, sign) && t.is(i + 2, sign);
}

inline std::string configuration_at(const Tokens& t, Index i, const std::string& directory) {
  const Place place = t.place(i);
  const std::string path = starts_with(place.file, "/") ? place.file : directory + "/" + place.file;
  return " (::kernelcheck::Configuration(" + literal(path) + ", " + std::to_string(place.line) +
         ", ";
}

// kernel<<<shape>>>(arguments) becomes (Configuration(shape), kernel(arguments)).
inline void rewrite_chevrons(Tokens& t, Index open, const Names& kernels,
                             const std::string& directory) {
  Index close = open + 3;
  while (!t.is(close, {";", ""}) && !(three(t, close, ">") && t.is(close + 3, "("))) {
    close = t.next(close);
  }
  if (!t.is(close, ">")) return;  // The compiler will say what is wrong.
  const Index first = start_of_operand(t, open - 1, kernels);
  const std::string kernel = t.spelled(first, open - 1);
  const std::string before = t[first].before;
  t.erase(first, open + 2);
  t.erase(close, close + 2);
  t[first].replacement = before + configuration_at(t, first, directory);
  t[close].replacement = "), " + kernel;
  t[t.partner(close + 3)].replacement += ")";
}

// __hip_cpu_launch((kernel), grid, block, bytes, stream, arguments) becomes the same.
inline void rewrite_launch_macro(Tokens& t, Index name, const std::string& directory) {
  const Index kernel = name + 2;
  Index end = t.next(kernel);
  for (int part = 0; part < 4 && t.is(end, ","); ++part) end = end_of_item(t, end + 1);
  const std::string call = "), " + t.spelled(kernel, t.partner(kernel)) + "(";
  t.erase(name + 1, t.next(kernel));
  t[name].replacement = configuration_at(t, name, directory);
  t[end].replacement = t.is(end, ",") ? call : call + ")";
  t[t.partner(name + 1)].replacement += ")";
}

inline Text name_of(const Tokens& t, const Function& kernel) {
  Index name = kernel.parameters - 1;
  while (t.is(kernel.parameters - 1, ">") && name > kernel.head && !t.is(name + 1, "<")) --name;
  return t.text(name);
}

inline void rewrite_launches(Tokens& t, const Outline& outline, const std::string& directory) {
  Names kernels;
  for (const Function& function : outline.functions) {
    if (function.kernel) kernels.insert(name_of(t, function));
  }
  for (Index i = 1; i < t.size(); ++i) {
    if (three(t, i, "<") && !t.is(i - 1, "operator")) rewrite_chevrons(t, i, kernels, directory);
    if (t.is(i, "__hip_cpu_launch")) rewrite_launch_macro(t, i, directory);
  }
}

inline void write_stub(Tokens& t, const Function& kernel, const std::string& bounds) {
  std::string types;
  std::string arguments;
  std::string names;
  for (const Parameter& one : parse_parameters(t, kernel.parameters)) {
    const std::string name =
        one.named ? std::string(t.text(one.name)) : "kernelcheck_" + std::to_string(one.name);
    if (!one.named) t[one.name].before += " " + name;
    types += (types.empty() ? "decltype(" : ", decltype(") + name + (one.pack ? ")..." : ")");
    arguments += ", " + name + (one.pack ? "..." : "");
    names += (one.named && !one.pack ? name : "") + ",";
  }
  t.erase(kernel.open + 1, t.partner(kernel.open) - 1);
  t[kernel.open].after = "static constexpr auto kernelcheck_kernel = ::kernelcheck::describe<" +
                         types + ">(__func__, " + literal(names) + bounds +
                         "); ::kernelcheck::launch(kernelcheck_kernel" + arguments + ");";
}

// Bounds, and __global__ itself, may stand on an earlier declaration than the definition.
inline void write_stubs(Tokens& t, const Outline& outline) {
  std::map<Text, std::string> declared_bounds;
  for (const Function& function : outline.functions) {
    if (!function.kernel) continue;
    std::string bounds;
    for (Index i = outline.start_of_declaration(function.head); i < function.open; ++i) {
      if (t.is(i, "__launch_bounds__")) bounds = ", " + t.spelled(i + 2, t.partner(i + 1) - 1);
    }
    std::string& declared = declared_bounds[name_of(t, function)];
    if (t.is(function.open, ";")) {
      declared = bounds;
    } else {
      write_stub(t, function, bounds.empty() ? declared : bounds);
    }
  }
}

}  // namespace rewriter
