// Marks what the hooks alone would miss in the body of a device function.
#pragma once

#include <string>

#include "launches.hpp"
#include "locals.hpp"
#include "syntax.hpp"

namespace rewriter {

// Whether a loop may be waiting for another thread: it has no counter, and works on no array.
inline bool waits(const Tokens& t, Index loop, Index body, Index end) {
  if (t.is(loop, "for") && !t.is(loop + 2, ";")) return false;
  if (t.any(loop, end, {"__syncthreads", "__syncwarp", "sync"})) return false;
  bool updates = t.any(body, end, {"++", "--", "+=", "-=", "*=", "/=", "&=", "|=", "^="});
  for (Index i = body; i < end; ++i) updates |= t.is(i, "]") && t.is(i + 1, "=");
  return !(updates && t.any(body, end, {"[", "*", "->"}));
}

// Only a loop that calls something can hold a barrier, and the others are spared the cost.
inline bool calls(const Tokens& t, Index first, Index last) {
  for (Index i = first; i < last; ++i) {
    const bool callee =
        (t.is_word(i) && !t.is(i, {"if", "for", "while", "sizeof"})) || t.is(i, ">");
    if (callee && t.is(i + 1, "(")) return true;
  }
  return false;
}

// Two whole if-else statements fit wherever the loop and its body stood, with or without braces.
inline void mark_loop(Tokens& t, Index loop) {
  const Index body = t.is(loop, "do") ? loop + 1 : t.next(loop + 1);
  const Index end = end_of_statement(t, loop);
  const bool waiting = waits(t, loop, body, end_of_statement(t, body));
  if (!waiting && !calls(t, loop, end)) return;
  t[loop].before += std::string(" if (::kernelcheck::Loop kernelcheck_loop(") +
                    (waiting ? "true" : "false") + "); false) {} else ";
  t[body - 1].after += " if (::kernelcheck::Loop::next_round(), false) {} else ";
}

// g++ lets an index be one too large where the element's address is taken, which it is for an
// atomic and for any copy of a struct. Beyond an outermost dimension, that shows anyway.
inline void check_inner_index(Tokens& t, Index open) {
  const bool member = t.is_word(open - 1) && t.is(open - 2, {".", "->"});
  if ((!member && !t.is(open - 1, "]")) || t.is(t.next(open), {"[", "."}) ||
      t.is(open + 1, {"]", "{"})) {
    return;
  }
  const Index first = start_of_operand(t, open - 1, {});
  const bool atomic =
      t.is(first - 1, "&") && t.is(first - 2, "(") && t.text(first - 3).substr(0, 6) == "atomic";
  const bool in_expression =
      t.is(first - 1,
           {"=", "+=", "-=", "(", "+", "-", "/", "?", ":", ";", "{", "}", ")", "else", "return"}) ||
      (t.is(first - 1, ",") && t.is(start_of_declaration(t, first) - 1, "("));
  if (!(atomic || in_expression) || !t.is_word(first) ||
      t.is(first, {"char", "short", "int", "unsigned", "long", "float", "double"}) ||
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

inline void rewrite_body(Tokens& t, const Function& function) {
  // Neither a constant expression nor a jump can get past the objects that are added here.
  const bool plain = !function.constant && !t.any(function.open, function.close, {"goto"});
  Index switch_body = 0;
  std::vector<Index> do_tails;
  for (Index i = function.open + 1; i < function.close; ++i) {
    if (t.is(i, {"asm", "__asm", "__asm__"})) t.refuse(i, "inline assembly");
    if (opens_launch(t, i) || (t.is(i, "hip_cpu") && t.is(i + 2, "launcher"))) {
      t.refuse(i, "launches from kernels");
    }
    // g++ would expand these in place, out of the hooks' sight.
    if (t.is(i, {"__builtin_memcpy", "__builtin_memmove", "__builtin_memset"})) {
      t[i].replacement =
          "::" + std::string(t.text(i).substr(std::string_view("__builtin_").size()));
    }
    if (t.is(i, {"struct", "class", "union"})) i = end_of_class(t, i);
    if (t.is(i, "[")) check_inner_index(t, i);
    if (t.is(i, "new") && t.is(i + 1, "(") && !function.constant) watch_placement(t, i + 1);
    if (t.is(i, "switch")) switch_body = std::max(switch_body, end_of_statement(t, i));
    if (t.is(i, "do")) do_tails.push_back(end_of_statement(t, i + 1) + 1);
    if (!do_tails.empty() && i == do_tails.back()) {
      do_tails.pop_back();
    } else if (plain && t.is(i, {"for", "while", "do"})) {
      mark_loop(t, i);
    } else if (plain && i > switch_body && t.is(i - 1, {";", "{", "}"}) &&
               declares_variables(t, i)) {
      watch_locals(t, i, function);
    }
  }
}

}  // namespace rewriter
