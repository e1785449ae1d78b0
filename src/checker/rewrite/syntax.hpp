// The grammar of a declaration: specifiers, then declarators. It needs no knowledge of what a name
// stands for, since the first name that is no keyword is the type, and the next is the variable.
#pragma once

#include <vector>

#include "tokens.hpp"

namespace rewriter {

inline bool is_gpu_keyword(const Tokens& t, Index i) {
  return t.is(
      i, {"__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__"});
}

inline bool is_builtin_type(const Tokens& t, Index i) {
  return t.is(i, {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float",
                  "double", "__int128", "wchar_t", "char16_t", "char32_t"});
}

inline bool is_qualifier(const Tokens& t, Index i) {
  return t.is(i, {"const", "volatile", "__restrict__", "__restrict", "register", "typename"});
}

// A keyword that can be neither a type's name nor a variable's.
inline bool is_reserved(const Tokens& t, Index i) {
  return t.is(i, {"return",    "else",          "do",    "case",      "new",      "delete",
                  "goto",      "throw",         "using", "this",      "sizeof",   "operator",
                  "namespace", "static_assert", "and",   "or",        "not",      "xor",
                  "asm",       "__asm__",       "__asm", "co_return", "co_await", "co_yield"});
}

inline Index after_attributes(const Tokens& t, Index i) {
  for (;;) {
    if (t.is(i, {"__attribute__", "alignas", "__launch_bounds__"})) {
      i = t.next(i + 1);
    } else if (t.is(i, "[") && t.is(i + 1, "[")) {
      i = t.next(i);
    } else {
      return i;
    }
  }
}

// The token after the template arguments that open at `open`. If they never close, that "<" was an
// operator. Only a template's header may hold an "=".
inline Index after_angles(const Tokens& t, Index open) {
  const bool header = t.is(open - 1, "template");
  int depth = 1;
  Index i = open + 1;
  for (; depth > 0; i = t.next(i)) {
    if (header && is_gpu_keyword(t, i)) break;
    if (t.is(i, {";", ")", "]", "}", ""}) || (!header && t.is(i, "="))) return open + 1;
    if (t.is(i, "<") && t.is_word(i - 1) && !t.is(i + 1, "<")) ++depth;
    if (t.is(i, ">")) --depth;
  }
  return i;
}

// Like Tokens::next, but it steps over template arguments too.
inline Index step(const Tokens& t, Index i) {
  return t.is(i, "<") && t.is_word(i - 1) && !t.is(i + 1, "<") ? after_angles(t, i) : t.next(i);
}

inline Index end_of_item(const Tokens& t, Index i) {
  while (!t.is(i, {",", ";", ")", "}", ""})) i = step(t, i);
  return i;
}

inline Index next_semicolon(const Tokens& t, Index i) {
  while (!t.is(i, {";", ")", "}", ""})) i = t.next(i);
  return i;
}

// After a name such as ::a::b<int>::c.
inline Index after_name(const Tokens& t, Index i) {
  if (t.is_word(i)) i = t.is(i + 1, "<") ? after_angles(t, i + 1) : i + 1;
  if (!t.is(i, "::") || !t.is_word(i + 1)) return i;
  return after_name(t, t.is(i + 1, "template") ? i + 2 : i + 1);
}

// The "{" of the class or enumeration that the keyword at `i` defines, or 0 if it only names one.
inline Index class_body(const Tokens& t, Index i) {
  if (!t.is(i, {"struct", "class", "union", "enum"})) return 0;
  i = after_name(t, after_attributes(t, t.is(i + 1, {"class", "struct"}) ? i + 2 : i + 1));
  if (t.is(i, "final")) ++i;
  if (t.is(i, ":")) {
    while (!t.is(i, {"{", ";", ")", ""})) i = step(t, i);
  }
  return t.is(i, "{") ? i : 0;
}

struct Specifiers {
  Index end = 0;
  bool has_type = false, builtin = false, deduced = false;
  bool automatic = true;  // It declares variables that live on the stack.
};

inline Specifiers parse_specifiers(const Tokens& t, Index i) {
  Specifiers found;
  for (;; i = found.end) {
    i = after_attributes(t, i);
    found.end = i + 1;
    if (is_qualifier(t, i) || t.is(i, "constexpr")) continue;
    if (is_gpu_keyword(t, i) ||
        t.is(i, {"static", "extern", "thread_local", "typedef", "inline"})) {
      found.automatic = false;
      continue;
    }
    if (is_builtin_type(t, i)) {
      found.builtin = true;
    } else if (t.is(i, "auto")) {
      found.deduced = true;
    } else if (t.is(i, {"decltype", "__typeof__", "typeof"})) {
      found.deduced = t.is(i + 2, "auto");
      found.end = t.next(i + 1);
      if (t.is(found.end, "::")) found.end = after_name(t, found.end);
    } else if (t.is(i, {"struct", "class", "union", "enum"})) {
      const Index body = class_body(t, i);
      found.end = body != 0 ? t.next(body) : after_name(t, i + 1);
    } else if (!found.has_type && (t.is(i, "::") || (t.is_word(i) && !is_reserved(t, i)))) {
      found.end = std::max(after_name(t, i), i + 1);
    } else {
      found.end = i;
      return found;
    }
    found.has_type = true;
  }
}

struct Declarator {
  Index first = 0;
  Index name = 0;  // Or where a name would stand.
  Index rest = 0;  // Its initialiser, or else its `end`.
  Index end = 0;   // The "," or ";" or ")" after it.
  bool named = false, indirect = false, array = false, pack = false;

  [[nodiscard]] bool initialised() const { return rest != end; }
};

// Parentheses round a name may be a call's, unless a declaration is `certain`.
inline Declarator parse_declarator(const Tokens& t, Index i, bool certain) {
  Declarator found{i};
  int depth = 0;
  for (;; ++i) {
    i = after_attributes(t, i);
    if (t.is(after_name(t, i), "::")) i = after_name(t, i) + 1;  // A pointer to a member.
    if (t.is(i, {"*", "&", "&&"})) {
      found.indirect = true;
    } else if (t.is(i, "...")) {
      found.pack = true;
    } else if (certain && t.is(i, "(") && !t.is(i + 1, ")") && !is_builtin_type(t, i + 1)) {
      ++depth;
    } else if (!is_qualifier(t, i)) {
      break;
    }
  }
  found.name = i;
  found.named = t.is_word(i) && !is_reserved(t, i);
  i = after_attributes(t, found.named ? i + 1 : i);
  for (; t.is(i, "[") || (depth > 0 && t.is(i, ")")); i = after_attributes(t, i)) {
    found.array |= t.is(i, "[") && (depth > 0 || !found.indirect || !t.is(i - 1, {")", "]"}));
    const bool closes = t.is(i, ")");
    depth -= closes ? 1 : 0;
    i = closes ? i + 1 : t.next(i);
    if (closes && found.indirect && t.is(i, "(")) i = t.next(i);  // A pointer to a function.
  }
  found.rest = i;
  found.end = end_of_item(t, i);
  return found;
}

// None, if the statement is no declaration.
inline std::vector<Declarator> parse_declarators(const Tokens& t, const Specifiers& specifiers) {
  std::vector<Declarator> all;
  for (Index i = specifiers.end; specifiers.has_type; i = all.back().end + 1) {
    all.push_back(parse_declarator(t, i, specifiers.builtin || !all.empty()));
    if (!all.back().named || !t.is(all.back().rest, {",", ";", "=", "(", "{"})) break;
    if (t.is(all.back().end, ";")) return all;
    if (!t.is(all.back().end, ",")) break;
  }
  return {};
}

struct Parameter : Declarator {
  Index start;
  bool builtin;
};

inline std::vector<Parameter> parse_parameters(const Tokens& t, Index open) {
  std::vector<Parameter> all;
  if (!t.is(open, "(") || (t.is(open + 1, "void") && t.is(open + 2, ")"))) return all;
  for (Index i = open + 1; i < t.partner(open); i = all.back().end + 1) {
    const Specifiers specifiers = parse_specifiers(t, i);
    all.push_back({parse_declarator(t, specifiers.end, true), i, specifiers.builtin});
  }
  return all;
}

}  // namespace rewriter
