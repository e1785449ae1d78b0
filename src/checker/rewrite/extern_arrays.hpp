// Each `extern __shared__` array becomes a reference to its view of the block's buffer.
#pragma once

#include <map>
#include <set>
#include <string>

#include <kernelcheck/unit.hpp>

#include "facts.hpp"
#include "functions.hpp"

namespace rewriter {

class ExternArrays {
 public:
  ExternArrays(Tokens& tokens, Side side, Facts& facts) : t(tokens), side_(side), facts_(facts) {}

  void declare(Index start, bool in_function) {
    Specifiers specifiers = parse_specifiers(t, start);
    specifiers.builtin = true;  // It is certain to be a declaration.
    for (Index i = start; i < specifiers.end; ++i) {
      if (t.is(i, "extern")) t[i].replacement = "typedef";
    }
    for (const Declarator& one : parse_declarators(t, specifiers)) {
      arrays_.push_back({one.name, next_semicolon(t, start), in_function});
      views_.try_emplace(t.text(one.name), views_.size() % kernelcheck::view_count);
    }
  }

  void rewrite() {
    const Index comparison = views_.size() > 1 ? first_comparison() : 0;
    if (comparison != 0) {
      facts_.push_back({"note", t.place(comparison),
                        "an extern array's address is compared or printed here, so this file's "
                        "extern arrays are not checked for aliasing"});
    }
    std::set<Text> at_file_scope;
    for (const auto& [name, end, in_function] : arrays_) {
      const std::string type = "kernelcheck_" + std::to_string(name);
      t[name].replacement = type;
      if (!in_function && !at_file_scope.insert(t.text(name)).second) continue;  // Declared twice.
      const std::string view = std::to_string(comparison != 0 ? 0 : views_[t.text(name)]);
      t[end].after += (side_ == Side::fast ? "static thread_local " : "static ") + type + "& " +
                      std::string(t.text(name)) + " = reinterpret_cast<" + type + "&>(" +
                      (side_ == Side::fast ? "::kernelcheck::own_view()"
                                           : "::kernelcheck_views[" + view + "]") +
                      ".bytes);";
      facts_.push_back({"view", {"", std::stol(view)}, std::string(t.text(name))});
    }
    keep_declared_types();
  }

 private:
  struct Array {
    Index name, end;
    bool in_function;
  };

  [[nodiscard]] bool may_name_an_array(Index use) const {
    for (const auto& [name, end, in_function] : arrays_) {
      Index scope_end = end;
      while (!t.is(scope_end, {"}", ""})) scope_end = t.next(scope_end);
      if (t.text(name) == t.text(use) && name < use && (use < scope_end || !in_function))
        return true;
    }
    return false;
  }

  // A program that compares or prints the arrays' addresses must find them equal.
  [[nodiscard]] Index first_comparison() const {
    for (Index i = 1; i < t.size(); ++i) {
      if (views_.count(t.text(i)) == 0 || t.is(i + 1, "[") || !may_name_an_array(i)) continue;
      if (t.is(i - 1, {"==", "!=", "-"}) || t.is(i + 1, {"==", "!="})) return i;
      for (Index k = i; !t.is(k, {";", "{", "}", ""}); --k) {
        if (contains(t.text(k), "%p")) return i;
      }
    }
    return 0;
  }

  void keep_declared_types() {
    for (Index i = 1; i < t.size(); ++i) {
      if (!t.is(i, "decltype") || !t.is(i + 3, ")") || views_.count(t.text(i + 2)) == 0) continue;
      t[i].before += " ::std::remove_reference_t<";
      t[i + 3].after += ">";
    }
  }

  Tokens& t;
  Side side_;
  Facts& facts_;
  std::vector<Array> arrays_;
  std::map<Text, std::size_t> views_;
};

}  // namespace rewriter
