// Just enough C++ syntax to find statements, declared names and the bodies of device functions.
#pragma once

#include <vector>

#include "tokens.hpp"

namespace rewriter {

// A word whose parentheses belong to it, and are no function's parameters.
inline bool is_attribute(const Tokens& t, Index i) {
  return t.is(i, {"__attribute__", "alignas", "__launch_bounds__", "decltype", "__typeof__"});
}

// The token after the template arguments that open at `i`.
inline Index after_angles(const Tokens& t, Index i) {
  int depth = 0;
  do {
    if (t.is(i, "<") && t.is(i + 1, "<")) {
      ++i;
    } else {
      depth += t.is(i, "<") ? 1 : t.is(i, ">") ? -1 : 0;
    }
    i = t.next(i);
  } while (depth > 0 && !t.is(i, {";", "{", ""}));
  return i;
}

inline Index start_of_declaration(const Tokens& t, Index i) {
  while (!t.is(i - 1, {";", "{", "}", ":", "(", ""})) i = t.previous(i - 1) + 1;
  return i;
}

inline Index next_semicolon(const Tokens& t, Index i) {
  while (!t.is(i, {";", "}", ""})) i = t.next(i);
  return i;
}

inline Index end_of_statement(const Tokens& t, Index i) {
  if (t.is(i, "{")) return t.partner(i);
  if (t.is(i, "do")) return next_semicolon(t, end_of_statement(t, i + 1) + 1);
  if (t.is(i, {"for", "while", "switch"})) return end_of_statement(t, t.next(i + 1));
  if (!t.is(i, "if")) return next_semicolon(t, i);
  const Index end = end_of_statement(t, t.next(i + (t.is(i + 1, "constexpr") ? 2 : 1)));
  return t.is(end + 1, "else") ? end_of_statement(t, end + 2) : end;
}

// The "}" of the class that the keyword at `i` defines, or `i` if it only names one.
inline Index end_of_class(const Tokens& t, Index i) {
  Index open = i + 1;
  while (is_attribute(t, open)) open = t.next(open + 1);
  if (t.is_word(open)) ++open;
  if (t.is(open, ":")) {
    while (!t.is(open, {"{", ";", ""})) open = t.next(open);
  }
  return t.is(open, "{") ? t.partner(open) : i;
}

// The bracket that a token lies in, if any.
inline Index opening_around(const Tokens& t, Index i) {
  for (--i; !t.is(i, {"{", "(", "[", ""});) i = t.previous(i);
  return i;
}

struct Declaration {
  std::vector<Index> names;  // Of its variables, or of its function.
  Index parameters = 0;      // Of a function or lambda: their "(", or else its "{".
  Index end = 0;             // Its ";", or the "{" of a function's body.
};

inline Index body_after(const Tokens& t, Index i) {
  bool initialisers = false;
  for (; !t.is(i, {";", "}", ""}); i = t.next(i)) {
    initialisers |= t.is(i, ":");
    if (t.is(i, "{") && !(initialisers && (t.is_word(i - 1) || t.is(i - 1, ">")))) break;
  }
  return i;
}

// Reads on from any specifier of a declaration, such as __shared__.
inline Declaration parse_declaration(const Tokens& t, Index i) {
  Declaration found;
  const Index first = i;
  Index name = 0;
  const auto function = [&](Index open) { return Declaration{{name}, open, body_after(t, open)}; };
  while (!t.is(i, {"}", ""})) {
    if (is_attribute(t, i)) {
      i = t.next(i + 1);
    } else if (t.is(i, "operator")) {
      for (i += 2; !t.is(i, {"(", ""});) ++i;
      return function(i);
    } else if (t.is(i, "<")) {
      i = after_angles(t, i);

    } else if (t.is(i, "(") && t.is(i + 1, "*")) {  // A pointer to a function or an array.
      for (name = i + 2; t.is_word(name + 1);) ++name;
      i = t.next(t.next(i));
    } else if ((t.is(i, "{") && name == first) ||  // A lambda without parameters.
               (t.is(i, "(") && (t.is_word(i + 1) || t.is(i + 1, {")", "::", "[", "."})))) {
      return function(i);
    } else if (t.is(i, "=")) {
      while (!t.is(i, {",", ";", "}", ""})) {
        i = t.is(i, "<") && t.is_word(i - 1) ? after_angles(t, i) : t.next(i);
      }
    } else if (t.is(i, {",", ";"})) {
      found.names.push_back(name);
      if (t.is(i, ";")) break;
      ++i;
    } else {
      if (t.is_word(i)) name = i;
      i = t.next(i);
    }
  }
  found.end = i;
  return found;
}

struct Function {
  Index open, close;  // The braces of its body.
  bool kernel, host_too, constant;
};

// The outermost definitions that are marked __global__ or __device__.
inline std::vector<Function> device_functions(const Tokens& t) {
  std::vector<Function> functions;
  for (Index i = 1; i < t.size(); ++i) {
    if (!t.is(i, {"__global__", "__device__"})) continue;
    const Declaration declaration = parse_declaration(t, i);
    if (declaration.parameters == 0 || !t.is(declaration.end, "{")) continue;
    const Index start = start_of_declaration(t, i);
    functions.push_back({declaration.end, t.partner(declaration.end), t.is(i, "__global__"),
                         t.any(start, declaration.parameters, {"__host__"}),
                         t.any(start, declaration.parameters, {"constexpr", "consteval"})});
    i = functions.back().close;
  }
  return functions;
}

}  // namespace rewriter
