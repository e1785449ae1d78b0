// Guards a device function's local arrays, and watches numbers that may be used before they are
// set.
#pragma once

#include <string>

#include "syntax.hpp"
#include "variables.hpp"

namespace rewriter {

// Whether a statement declares variables, as in: float a[4], b;
inline bool declares_variables(const Tokens& t, Index i) {
  const Index first = i;
  while (t.is_word(i) || t.is(i, {"::", "*", "<"})) {
    if (t.is(i, {"return", "else", "do", "case", "delete", "goto", "throw", "typedef", "using",
                 "static", "extern", "constexpr", "__shared__", "operator", "auto"})) {
      return false;
    }
    i = t.is(i, "<") ? after_angles(t, i) : is_attribute(t, i) ? t.next(i + 1) : i + 1;
  }
  return t.is_word(first) && i >= first + 2 && t.is_word(i - 1) &&
         !t.is(i - 2, {"::", "struct", "class", "union"}) && t.is(i, {"[", ",", "=", ";"}) &&
         t.is(opening_around(t, first), "{");
}

// Most variables are first assigned, and those are spared the cost of watching.
inline bool first_use_may_read(const Tokens& t, Index name, Index last) {
  Index use = name + 1;
  while (use < last && (!t.is(use, t.text(name)) || t.is(use - 1, {".", "->"}))) ++use;
  if (use == last || t.is(use - 1, "&")) return false;
  if (!t.is(use + 1, "=")) return !t.is(use + 1, {",", ")"});  // A call may be there to set it.
  Index end = use + 2;
  while (!t.is(end, {";", ",", ")", ""})) end = t.next(end);
  return t.any(use + 2, end, {t.text(name)});
}

inline void watch_locals(Tokens& t, Index start, const Function& function) {
  const Declaration declaration = parse_declaration(t, start);
  if (declaration.parameters != 0 || t.any(start, declaration.end, {"alignas", "__attribute__"})) {
    return;
  }
  std::string& after = t[declaration.end].after;
  for (const Index name : declaration.names) {
    const std::string text(t.text(name));
    const std::string own = "kernelcheck_" + std::to_string(name);
    Index end = name + 1;
    while (t.is(end, "[")) end = t.next(end);
    const bool unset = t.is(end, {",", ";"});
    if (t.any(name + 1, declaration.end, {text})) continue;
    if (end > name + 1) {
      t[name].replacement = own;
      after += "::kernelcheck::Guarded<decltype(" + own + ")> " + own + "_guarded(" + own + ", " +
               (unset ? "true" : "false") + ", " + quoted(text) + "); auto& " + text + " = " + own +
               "_guarded.array();";
    } else if (unset && first_use_may_read(t, name, function.close)) {
      after += "::kernelcheck::Local " + own + "(__builtin_addressof(" + text +
               "), nullptr, sizeof " + text + ", ::kernelcheck::number_bytes<decltype(" + text +
               ")>, " + quoted(text) + ");";
    }
  }
}

}  // namespace rewriter
