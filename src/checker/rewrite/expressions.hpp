// Marks the few expressions of a device function that g++'s hooks would miss.
#pragma once

#include <string>

#include "functions.hpp"
#include "launches.hpp"

namespace rewriter {

// g++ lets an index be one too large where the element's address is taken, which it is for an
// atomic and for any copy of a struct. Beyond an outermost dimension, that shows anyway.
inline void check_inner_index(Tokens& t, const Outline& outline, Index open) {
  const bool member = t.is_word(open - 1) && t.is(open - 2, {".", "->"});
  if ((!member && !t.is(open - 1, "]")) || t.is(t.next(open), {"[", "."}) ||
      t.is(open + 1, {"]", "{", "["})) {
    return;
  }
  const Index first = start_of_operand(t, open - 1, {});
  const bool atomic =
      t.is(first - 1, "&") && t.is(first - 2, "(") && starts_with(t.text(first - 3), "atomic");
  const bool in_expression =
      t.is(first - 1,
           {"=", "+=", "-=", "(", "+", "-", "/", "?", ":", ";", "{", "}", ")", "else", "return"}) ||
      (t.is(first - 1, ",") && t.is(outline.start_of_declaration(first) - 1, "("));
  const bool declared = t.is(first - 1, ")") && after_attributes(t, t.previous(first - 1)) == first;
  if (!(atomic || in_expression) || declared || !t.is_word(first) || is_builtin_type(t, first) ||
      t.any(first, open, {"{"}) || t.is(first - 2, "sizeof")) {
    return;
  }
  t[open].after += "::kernelcheck::index<decltype(" + t.spelled(first, open - 1) + "), " +
                   (atomic ? "true" : "false") + ">((";
  t[t.partner(open)].before += "))";
}

// A function that returns a struct writes it where placement new says, with no hook.
inline void watch_placement(Tokens& t, Index open) {
  if (t.any(open, t.partner(open), {",", "nothrow"}) || !t.is_word(t.next(open))) return;
  t[open].after += "::kernelcheck::Placement{";
  t[t.partner(open)].before += "}";
}

inline void mark_expressions(Tokens& t, const Outline& outline, const Function& function) {
  for (Index i = function.open; i < t.partner(function.open); ++i) {
    // g++ would expand these in place, out of the hooks' sight.
    if (t.is(i, {"__builtin_memcpy", "__builtin_memmove", "__builtin_memset"})) {
      t[i].replacement = " ::" + std::string(t.text(i).substr(Text("__builtin_").size()));
    }
    if (t.is(i, "[") && t[i].after.empty()) check_inner_index(t, outline, i);
    if (t.is(i, "new") && t.is(i + 1, "(") && !function.constant && t[i + 1].after.empty()) {
      watch_placement(t, i + 1);
    }
  }
}

// g++ cannot compile a GPU's instructions. The call is refused only if a kernel can reach it.
inline void replace_assembly(Tokens& t, const Function& function) {
  for (Index i = function.open; i < t.partner(function.open); ++i) {
    if (!t.is(i, {"asm", "__asm", "__asm__"})) continue;
    Index open = i + 1;
    while (t.is_word(open)) ++open;
    if (t.is(open + 1, "\"\"") && t.is(open + 2, {":", "::", ")"})) continue;
    t.erase(i, t.partner(open));
    t[i].replacement = " ::kernelcheck::inline_assembly()";
  }
}

}  // namespace rewriter
