// Finds the functions and lambdas of a file, and the scopes that they stand in.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "syntax.hpp"

namespace rewriter {

struct Function {
  Index head;        // Its first specifier, or a lambda's "[".
  Index parameters;  // Their "(", if it has one.
  Index open;        // The "{" of its body, or the ";" of a mere declaration.
  bool lambda;
  bool kernel = false, device = false, host = false, constant = false, nested = false;

  [[nodiscard]] bool may_run_on_device() const {
    return kernel || device || constant || lambda || nested;
  }
};

// After what must come before a declaration's specifiers.
inline Index head_of(const Tokens& t, Index i) {
  for (;;) {
    if (t.is(i, "template")) {
      i = t.is(i + 1, "<") ? after_angles(t, i + 1) : i + 1;
    } else if (t.is(i, "extern") && starts_with(t.text(i + 1), "\"")) {
      i += 2;
    } else if (t.is(i, "requires")) {
      do {
        i = t.is(i + 1, "(") ? t.next(i + 1) : after_name(t, i + 1);
      } while (t.is(i, {"&&", "||"}));
    } else if (is_gpu_keyword(t, i) || t.is(i, "__extension__")) {
      ++i;
    } else if (after_attributes(t, i) != i) {
      i = after_attributes(t, i);
    } else {
      return i;
    }
  }
}

// The end of the last catch after a block, or of the block itself.
inline Index after_handlers(const Tokens& t, Index close) {
  while (t.is(close + 1, "catch")) close = t.partner(t.next(close + 2));
  return close;
}

class Outline {
 public:
  explicit Outline(const Tokens& tokens) : t(tokens) {
    for (Index i = 1; i < t.size(); ++i) {
      if (const Index body = t.is(i - 1, "enum") ? 0 : class_body(t, i)) classes_.insert(body);
      if (opens_namespace(i)) namespaces_.insert(i);
      if (t.is(i, "[")) find_lambda(i);
    }
    find_members(1);
    for (const Index open : namespaces_) find_members(open + 1);
    for (const Index open : classes_) find_members(open + 1);
    std::sort(functions.begin(), functions.end(),
              [](const Function& a, const Function& b) { return a.open < b.open; });
    Index outer_end = 0;
    for (Function& function : functions) {
      function.nested = function.open < outer_end;
      outer_end = std::max(outer_end, t.partner(function.open));
    }
  }

  [[nodiscard]] Index start_of_declaration(Index i) const {
    const auto ends_one = [&](Index k) {
      return t.is(k, {";", "{", ":", "(", ""}) || (t.is(k, "}") && !classes_.count(t.partner(k)));
    };
    while (!ends_one(i - 1)) i = t.previous(i - 1) + 1;
    return i;
  }

  [[nodiscard]] Index opening_around(Index i) const {
    for (--i; !t.is(i, {"{", "(", ""});) i = t.previous(i);
    return i;
  }

  [[nodiscard]] bool in_function(Index i) const {
    const Index open = opening_around(i);
    return open != 0 && namespaces_.count(open) + classes_.count(open) == 0;
  }

  [[nodiscard]] bool is_function(Index head) const { return heads_.count(head) > 0; }

  std::vector<Function> functions;

 private:
  [[nodiscard]] bool opens_namespace(Index i) const {
    if (!t.is(i, "{")) return false;
    if (t.is(i - 2, "extern") && starts_with(t.text(i - 1), "\"")) return true;
    for (--i; t.is_word(i) || t.is(i, {"::", ")"}); i = t.previous(i)) {
      if (t.is(i, "namespace")) return true;
    }
    return false;
  }

  void find_lambda(Index open) {
    const bool subscript = t.is(open - 1, {")", "]", "[", "new", "delete", "operator"}) ||
                           (t.is_word(open - 1) && !is_reserved(t, open - 1));
    if (subscript || t.is(open + 1, "[")) return;
    Index parameters = 0;
    Index i = t.next(open);
    if (t.is(i, "<")) i = after_angles(t, i);
    while (is_gpu_keyword(t, i)) ++i;
    if (t.is(i, "(")) parameters = i;
    while (!t.is(i, {"{", ";", ",", "=", ")", "]", "}", ""})) i = step(t, i);
    if (t.is(i, "{")) add({open, parameters, i, true}, open);
  }

  void find_members(Index i) {
    while (!t.is(i, {"}", ""})) {
      i = t.is(i + 1, ":") && t.is(i, {"public", "protected", "private"}) ? i + 2 : member(i) + 1;
    }
  }

  // Returns the last token of the declaration that starts at `start`.
  Index member(Index start) {
    const Index head = head_of(t, start);
    Index parameters = 0;
    bool initialisers = false;  // A constructor's, whose braces are no body.
    Index i = head;
    for (; !t.is(i, {";", "}", ""}); i = step(t, i)) {
      if (t.is(i, "operator")) {
        for (i += t.is(i + 1, "(") ? 3 : 2; !t.is(i, {"(", ""});) ++i;
        parameters = i;
      } else if (t.is(i, "(") && parameters == 0 && after_attributes(t, i - 1) == i - 1 &&
                 !t.is(i - 1, {"decltype", "explicit"})) {
        parameters = i;
      } else if (t.is(i, "=")) {
        if (t.is(i + 1, {"default", "delete"}) || t.is(i - 1, {")", "const"})) heads_.insert(head);
        return next_semicolon(t, i);
      } else if (namespaces_.count(i) > 0) {
        return t.partner(i);
      }
      initialisers |= parameters != 0 && t.is(i, ":");
      if (t.is(i, "{") && parameters != 0 && classes_.count(i) == 0 &&
          !(initialisers && (t.is_word(i - 1) || t.is(i - 1, ">")))) {
        break;
      }
    }
    if (!t.is(i, {";", "{"})) return i - 1;
    if (parameters != 0) add({head, parameters, i, false}, start);
    return after_handlers(t, t.partner(i));
  }

  void add(Function function, Index start) {
    function.kernel = t.any(start, function.open, {"__global__"});
    function.device = t.any(start, function.open, {"__device__"});
    function.host = t.any(start, function.open, {"__host__"});
    function.constant = t.any(start, function.open, {"constexpr", "consteval"});
    functions.push_back(function);
    heads_.insert(function.head);
  }

  const Tokens& t;
  std::set<Index> classes_, namespaces_;  // Their "{".
  std::set<Index> heads_;
};

}  // namespace rewriter
