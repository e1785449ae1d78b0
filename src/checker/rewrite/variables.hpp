// Tells the checker of each variable that kernels may touch, and gives it room around it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <kernelcheck/markers.hpp>

#include "syntax.hpp"

namespace rewriter {

inline const Function* function_around(const std::vector<Function>& functions, Index i) {
  for (const Function& function : functions) {
    if (function.open < i && i < function.close) return &function;
  }
  return nullptr;
}

// Whether the innermost braces around a token are a namespace's, or there are none.
inline bool at_namespace_scope(const Tokens& t, Index i) {
  i = opening_around(t, i);
  return t.is(i, "") || t.any(start_of_declaration(t, i), i, {"namespace", "\"C\"", "\"C++\""});
}

inline std::string quoted(std::string_view name) {
  return '"' + std::string(name) + '"';
}

// Begins a call of the checker. Outside a function, only an initialiser can make one.
inline std::string call_at(Index name, bool local) {
  const std::string result = "static const bool kernelcheck_called_" + std::to_string(name) + " = ";
  return (local ? "" : result) + "::kernelcheck::";
}

// g++ takes no alignas among the specifiers, and a slot's alignment is far wider anyway.
inline void erase_alignas(Tokens& t, Index first, Index last) {
  for (Index i = first; i < last; ++i) {
    if (t.is(i, "alignas")) t.erase(i, t.partner(i + 1));
  }
}

inline void declare_variables(Tokens& t, Index start, const Declaration& declaration,
                              const std::string& space) {
  if (t.is(start, "template")) t.refuse(start, "variable templates in device memory");
  const bool local = !at_namespace_scope(t, start);
  erase_alignas(t, start, declaration.end);
  t[start].before += local ? "::kernelcheck::declaration_begins(); " : "";
  t[t.is(start, "extern") ? start + 2 : start].before +=
      "__attribute__((aligned(::kernelcheck::slot_bytes))) ";
  if (local && !t.any(start, declaration.names[0], {"static"})) t[start].before += "static ";
  std::string& after = t[declaration.end].after;
  if (local) after += "::kernelcheck::declaration_ends();";
  for (const Index name : declaration.names) {
    const std::string text(t.text(name));
    after += call_at(name, local) + "declare(&" + text + ", sizeof " + text + ", " + quoted(text) +
             ", ::kernelcheck::Space::" + space + ");";
  }
}

class ExternArrays {
 public:
  // Each becomes a reference to its view of the buffer.
  void declare(Tokens& t, Index start, const Declaration& declaration) {
    const bool local = !at_namespace_scope(t, start);
    erase_alignas(t, start, declaration.end);
    for (Index i = start; i < declaration.end; ++i) {
      if (t.is(i, "extern")) t[i].replacement = "typedef";
    }
    for (const Index name : declaration.names) {
      const std::string text(t.text(name));
      const std::string type = "kernelcheck_" + std::to_string(name);
      t[name].replacement = type;
      if (!local && !at_file_scope_.insert(text).second) continue;  // It may be declared twice.
      const std::string view = std::to_string(compared(t) ? 0 : view_of(text));
      std::string& after = t[declaration.end].after;
      after += "static " + type + "& " + text + " = reinterpret_cast<" + type +
               "&>(::kernelcheck_views[" + view + "].bytes);";
      after += call_at(name, local) + "name_view(" + view + ", " + quoted(text) + ");";
    }
  }

 private:
  std::size_t view_of(const std::string& name) {
    return views_.try_emplace(name, views_.size() % kernelcheck::view_count).first->second;
  }

  // A program that compares or prints the arrays' addresses must find them equal.
  static bool compared(const Tokens& t) {
    std::set<std::string_view> names;
    for (Index i = 1; i < t.size(); ++i) {
      if (t.is(i, "__shared__") && t.any(start_of_declaration(t, i), i + 1, {"extern"})) {
        for (const Index name : parse_declaration(t, i).names) names.insert(t.text(name));
      }
      if (names.count(t.text(i)) == 0 || t.is(i + 1, "[")) continue;
      if (t.is(i - 1, {"==", "!=", "-"}) || t.is(i + 1, {"==", "!="})) return true;
      for (Index k = i; !t.is(k, {";", "{", "}", ""}); --k) {
        if (t.text(k).find("%p") != std::string_view::npos) return true;
      }
    }
    return false;
  }

  std::map<std::string, std::size_t> views_;
  std::set<std::string> at_file_scope_;
};

inline void rewrite_variables(Tokens& t, const std::vector<Function>& functions) {
  ExternArrays extern_arrays;
  for (Index i = 1; i < t.size(); ++i) {
    const Function* const around = t.is(i, "static") ? function_around(functions, i) : nullptr;
    const bool in_device_code = around != nullptr && !around->host_too;
    if (!in_device_code && !t.is(i, {"__shared__", "__device__", "__constant__", "__managed__"})) {
      continue;
    }
    const Index start = start_of_declaration(t, i);
    const Declaration declaration = parse_declaration(t, i);
    if (declaration.parameters != 0 || declaration.names.empty()) continue;
    const auto has = [&](std::string_view word) {
      return t.any(start, declaration.names[0], {word});
    };
    i = declaration.end;
    if (has("extern") && has("__shared__")) {
      extern_arrays.declare(t, start, declaration);
    } else if (has("extern") && !t.any(start, declaration.end, {"="})) {
      continue;  // Another file defines it.
    } else if (has("__shared__")) {
      declare_variables(t, start, declaration, "shared");
    } else if (!has("constexpr")) {
      const bool constant = has("__constant__") || (has("const") && !has("*"));
      declare_variables(t, start, declaration,
                        has("__managed__") ? "managed"
                        : constant         ? "constant"
                                           : "device");
    }
  }
}

}  // namespace rewriter
