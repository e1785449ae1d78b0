// Marks a function's own variables. The variables keep their declarations, and the templates of
// markers.hpp find out from the compiler what each one is.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "syntax.hpp"

namespace rewriter {

// Where a variable's name stands again, between `from` and the end of that block.
inline std::vector<Index> mentions(const Tokens& t, Index name, Index from) {
  Index end = from;
  while (!t.is(end, {"}", ""})) end = t.next(end);
  std::vector<Index> all;
  for (Index i = from; i < end; ++i) {
    if (t.text(i) == t.text(name) && !t.is(i - 1, {".", "->", "::"})) all.push_back(i);
  }
  return all;
}

// g++ calls no hook for the members of a const variable, unless they are reached by reference.
inline void expose_members(Tokens& t, Index name, Index from) {
  for (const Index i : mentions(t, name, from)) {
    if (!t.is(i + 1, ".")) continue;
    t[i].replacement = " ::kernelcheck::referred(" + std::string(t.text(i)) + ")";
  }
}

// As in &v or v.array. Any member counts, and a bitwise "and": that costs only a needless guard.
inline bool may_give_its_address(const Tokens& t, const Declarator& variable) {
  const std::vector<Index> all = mentions(t, variable.name, variable.end);
  return std::any_of(all.begin(), all.end(), [&](Index i) {
    Index before = i - 1;
    while (t.is(before, "(")) --before;
    return t.is(before, "&") || t.is(i + 1, ".");
  });
}

class Locals {
 public:
  // `in_block` is false in the header of a loop or a branch, where no statement can be added.
  Locals(Tokens& tokens, Index start, bool in_block, bool may_be_constant)
      : t(tokens),
        start_(start),
        in_block_(in_block),
        specifiers_(parse_specifiers(t, start)),
        all_(specifiers_.automatic ? parse_declarators(t, specifiers_) : decltype(all_){}),
        // A jump may pass only a variable with no value, and a constant expression has none such.
        pads_need_values_(may_be_constant || t.any(start, specifiers_.end, {"constexpr"})) {}

  // Returns the marks that a label further down must repeat, in case a jump has passed these.
  std::string mark() {
    std::string again;
    if (in_block_ && specifiers_.deduced && specifiers_.automatic) name_whole_of_binding();
    // In a * b; the name may be an object's. Then this does not compile, and the marks are dropped.
    if (all_.size() == 1 && in_block_ && !specifiers_.builtin && !all_[0].initialised() &&
        t.is(all_[0].name - 1, {"*", ">"}) && after_name(t, start_) == specifiers_.end) {
      t[start_].before +=
          "{ using kernelcheck_type = " + t.spelled(start_, specifiers_.end - 1) + "; }";
    }
    for (std::size_t k = 0; k <= all_.size(); ++k) {
      if (k > 0 && !marker(k - 1, false).empty()) place_marker(k - 1);
      if (k > 0 && in_block_ && !specifiers_.builtin && !all_[k - 1].indirect &&
          t.any(start_, specifiers_.end, {"const"})) {
        expose_members(t, all_[k - 1].name, all_.back().end);
      }
      if (k > 0) mark_use_in_initialiser(all_[k - 1]);
      if (k > 0 && !all_[k - 1].initialised()) again += marker(k - 1, true) + ";";
    }
    for (std::size_t k = all_.size() + 1; k-- > 0;) {
      if ((k > 0 && is_guarded(k - 1)) || (k < all_.size() && is_guarded(k))) place_pad(k);
    }
    return again;
  }

 private:
  [[nodiscard]] bool initialised_from(std::size_t k) const {
    return std::any_of(all_.begin() + k, all_.end(),
                       [](const Declarator& one) { return one.initialised(); });
  }

  // Whether it may be an array, or hold one, or have a pointer to it.
  [[nodiscard]] bool is_guarded(std::size_t k) const {
    const Declarator& one = all_[k];
    // A pad between two declarators shares their type.
    if (specifiers_.deduced && (all_.size() > 1 || !in_block_)) return false;
    if (one.array) return true;
    return !one.indirect && in_block_ && (may_be_constructed(one) || may_give_its_address(t, one));
  }

  // Whether it may be of a class, and is no copy of another object.
  [[nodiscard]] bool may_be_constructed(const Declarator& one) const {
    const bool is_copy = t.is(one.rest, "=") && !t.is(one.rest + 1, "{");
    return !specifiers_.builtin && !one.indirect && !is_copy;
  }

  [[nodiscard]] std::string pad(std::size_t k) const {
    return "kernelcheck_pad_" + std::to_string(start_) + "_" + std::to_string(k);
  }

  // Unoptimised code keeps variables in the order of their declarations, so a pad lies on each
  // side. Between two declarators, it is an array of pointers to their type.
  void place_pad(std::size_t k) {
    const std::string declarator =
        "*" + pad(k) + "[::kernelcheck::pad_pointers]" + (pads_need_values_ ? " = {}" : "");
    if (in_block_ && k == 0) {
      t[start_].before += " void " + declarator + "; ";
      if (may_be_constructed(all_[0])) {
        t[start_].before += "if (!__builtin_is_constant_evaluated()) ::kernelcheck::fill_after(" +
                            pad(0) + ", " + literal(t.text(all_[0].name)) + "); ";
      }
    } else if (in_block_ && k == all_.size()) {
      t[all_.back().end].after.insert(0, " void " + declarator + ";");
    } else if (k == 0) {
      t[all_[0].first].before += " " + declarator + ", ";
    } else {
      t[all_[k - 1].end].before.insert(0, ", " + declarator);
    }
  }

  [[nodiscard]] std::string marker(std::size_t k, bool again) const {
    const Declarator& one = all_[k];
    const std::string name(t.text(one.name));
    if (one.initialised() && !is_guarded(k)) {
      const bool may_be_a_class = !specifiers_.builtin && !one.indirect;
      return may_be_a_class && in_block_ ? "::kernelcheck::expose(" + name + ")" : "";
    }
    const std::string state = again ? "passed_by" : one.initialised() ? "set" : "unset";
    return call_of_local(name, state + (is_guarded(k) ? ", " + pad(k) + ", " + pad(k + 1) : ""));
  }

  static std::string call_of_local(const std::string& name, const std::string& state_and_pads) {
    return "::kernelcheck::local<decltype(" + name + ")>(" + name + ", " + literal(name) +
           ", ::kernelcheck::Start::" + state_and_pads + ")";
  }

  // In auto [a, b] = f(); the struct has no name by which to expose it. This gives it one.
  void name_whole_of_binding() {
    Index open = specifiers_.end;
    while (t.is(open, {"&", "&&"})) ++open;
    if (!t.is(open, "[")) return;
    const std::string whole = "kernelcheck_whole_" + std::to_string(start_);
    t[next_semicolon(t, open)].after += "::kernelcheck::expose(" + whole + "); auto& " +
                                        t.spelled(open, t.partner(open)) + " = " + whole + ";";
    t.erase(open, t.partner(open));
    t[open].replacement = " " + whole;
  }

  // As in: int i = i + 1;
  void mark_use_in_initialiser(const Declarator& one) {
    const std::string name(t.text(one.name));
    if (!specifiers_.builtin || one.array || one.indirect || !t.is(one.rest, "=") ||
        t.any(one.rest, one.end, {"{"}) || t.any(start_, one.name, {"const", "constexpr"}) ||
        !t.any(one.rest, one.end, {name.c_str()})) {
      return;
    }
    t[one.rest].after += "(" + call_of_local(name, "unset") + ", ";
    t[one.end - 1].after += ")";
  }

  // A later initialiser may read or set the variable, so there the marker cannot wait for the ";".
  // It stands as the initialiser of one more declarator.
  void place_marker(std::size_t k) {
    const bool urgent = !all_[k].initialised() && initialised_from(k + 1);
    if (in_block_ && !urgent) {
      t[all_.back().end].after += marker(k, false) + ";";
    } else {
      t[all_[k].end].before += ", *" + pad(k) + "_mark = " + marker(k, false);
    }
  }

  Tokens& t;
  Index start_;
  bool in_block_;
  Specifiers specifiers_;
  std::vector<Declarator> all_;
  bool pads_need_values_;
};

// A struct that is passed by value may bring unset members along. Its scope opens after `opening`.
inline void mark_parameter(Tokens& t, const Parameter& one, Index opening) {
  if (!one.named || one.builtin || one.indirect || one.array || one.pack) return;
  t[opening].after += "::kernelcheck::expose(" + std::string(t.text(one.name)) + ");";
  if (t.any(one.start, one.name, {"const"})) expose_members(t, one.name, opening + 1);
}

inline void mark_parameters(Tokens& t, Index open, Index body) {
  for (const Parameter& one : parse_parameters(t, open)) mark_parameter(t, one, body);
}

// The variable of a range-based for is like a parameter of each round.
inline void mark_range_variable(Tokens& t, Index open) {
  const std::vector<Parameter> all = parse_parameters(t, open);
  if (all.empty() || !t.is(all[0].rest, ":")) return;
  const Index close = t.partner(open);
  mark_parameter(t, all[0], t.is(close + 1, "{") ? close + 1 : close);
}

}  // namespace rewriter
