// Replaces __global__, __device__, __shared__ and their kin by what each side needs.
#pragma once

#include <cstring>
#include <set>
#include <string>

#include "extern_arrays.hpp"
#include "facts.hpp"
#include "functions.hpp"

namespace rewriter {

inline std::string meaning_of(Text keyword, Side side) {
  if (side == Side::watched) {
    return attribute_for(keyword == "__shared__"     ? shared_tag
                         : keyword == "__managed__"  ? managed_tag
                         : keyword == "__constant__" ? constant_tag
                                                     : device_tag);
  }
  if (keyword == "__global__") return " __attribute__((noipa)) ";  // It is paired by its name.
  // Each host thread runs one block at a time.
  return keyword == "__shared__" ? " __attribute__((aligned(256))) thread_local " : "";
}

// A variable in a GPU's memory is static, and gets a wider alignment than it can ask for.
inline void prepare_variable(Tokens& t, Index start, Index head, bool in_function) {
  const Index end = parse_specifiers(t, head).end;
  for (Index i = start; i < end; ++i) {
    if (t.is(i, "alignas")) t.erase(i, t.partner(i + 1));
  }
  if (in_function && !t.any(start, end, {"static", "extern"}) &&
      !contains(t[head].before, " static ")) {
    t[head].before += " static ";
  }
}

// A device side still compiles the host's functions, for the templates that they use. Making them
// inline spares it their code, and so what they alone refer to must be marked as used.
inline void spare_host_code(Tokens& t, const Outline& outline) {
  std::set<Text> for_device;
  for (const Function& function : outline.functions) {
    if (function.lambda) continue;
    if (function.may_run_on_device()) for_device.insert(t.text(function.parameters - 1));
    if (!t.is(function.open, "{")) continue;
    if (function.kernel) t[function.head].before += " __attribute__((used)) ";
    if (for_device.count(t.text(function.parameters - 1)) > 0 ||
        t.any(function.head, function.parameters, {"inline", "__inline", "__inline__"})) {
      continue;
    }
    // To a freestanding compiler main is any function, but the names inside it must stay the same.
    const bool is_main = t.is(function.parameters - 1, "main") &&
                         !t.is(function.parameters - 2, "::") &&
                         outline.opening_around(function.head) == 0;
    if (is_main) t[outline.start_of_declaration(function.head)].before.insert(0, " extern \"C\" ");
    t[function.head].before += " inline ";
  }
}

inline void rewrite_keywords(Tokens& t, const Outline& outline, Side side, Facts& facts) {
  for (const Function& function : outline.functions) {
    for (Index i = function.head; function.lambda && i < function.open; ++i) {
      if (is_gpu_keyword(t, i)) t[i].replacement.clear();
    }
    if (side == Side::watched && t.is(function.open, "{") && !function.lambda && !function.nested) {
      t[function.head].before += attribute_for(function.constant ? constexpr_tag : host_tag);
    }
  }
  if (side != Side::host) spare_host_code(t, outline);
  ExternArrays extern_arrays(t, side, facts);
  for (Index i = 1; i < t.size(); ++i) {
    if (t.is(i, "__launch_bounds__")) t.erase(i, t.partner(i + 1));
    // The loops and variables of an inlined function would pass for its caller's.
    if (side == Side::watched && t.is(i, {"always_inline", "__always_inline__"})) {
      t[i].replacement = "unused";
    }
    if (!is_gpu_keyword(t, i) || t[i].replacement.empty()) continue;
    t[i].replacement.clear();
    if (t.is(i, "__host__")) continue;
    const Index start = outline.start_of_declaration(i);
    const Index head = head_of(t, start);
    const Index end = std::max(parse_specifiers(t, head).end, i);
    const bool is_dynamic = t.any(start, end, {"extern"}) && t.any(start, end, {"__shared__"});
    prepare_variable(t, start, head, outline.in_function(start));
    if (!is_dynamic) t[head].before += meaning_of(t.text(i), side);
    if (side == Side::watched && !is_dynamic && !outline.is_function(head)) {
      t[head].before += " __attribute__((used)) ";
    }
    if (is_dynamic && t.is(i, "__shared__"))
      extern_arrays.declare(start, outline.in_function(start));
    if (t.is(i, "__constant__")) facts.push_back({"constant", t.place(i), ""});
  }
  extern_arrays.rewrite();
}

// The standard library's constexpr functions are those that a kernel may call.
inline std::string tag_standard_library(const std::string& source) {
  const Text word = "constexpr";
  std::string tagged;
  const char* copied = source.data();
  for (const Piece& piece : pieces_of(source)) {
    if (!piece.system || !contains(piece.place.file, "/c++/")) continue;
    for (std::size_t at = 0; (at = piece.text.find(word, at)) != nowhere; at += word.size()) {
      const char* const start = &piece.text[at];
      const char* const end = start + word.size();
      const Text next(end + std::strspn(end, " \t\n"), 8);
      if (in_word(start[-1]) || in_word(*end) || starts_with_any(next, {"(", "{", "-", "noex"})) {
        continue;  // An if's, or a lambda's.
      }
      tagged.append(copied, end).append(attribute_for(constexpr_tag));
      copied = end;
    }
  }
  return tagged.append(copied, source.data() + source.size());
}

}  // namespace rewriter
