// The findings and counts, for graders and editors.
#pragma once

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "counts.hpp"
#include "text.hpp"

namespace checker::json {

inline std::string string(const std::string& text) {
  const auto escape = [](char c) {
    char code[8];
    std::snprintf(code, sizeof code, "\\u%04x", c);
    return c < ' ' || c == '"' || c == '\\' ? std::string(code) : std::string(1, c);
  };
  return '"' + escaped(text, escape) + '"';
}

inline std::string joined(const std::vector<std::string>& items, const std::string& separator) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : separator) + item;
  return text;
}

inline std::string object(const std::vector<std::pair<const char*, std::string>>& members) {
  std::vector<std::string> items;
  items.reserve(members.size());
  for (const auto& [name, value] : members) items.push_back(string(name) + ": " + value);
  return "{" + joined(items, ", ") + "}";
}

inline std::string array(const std::vector<std::string>& items) {
  return items.empty() ? "[]" : "[\n  " + joined(items, ",\n  ") + "\n]";
}

inline std::string of(const Finding& finding) {
  return object({{"kind", string(finding.kind)},
                 {"file", string(finding.line.file)},
                 {"line", std::to_string(finding.line.number)},
                 {"message", string(joined(finding.details, "\n"))},
                 {"remedy", finding.remedy.empty() ? "null" : string(finding.remedy)}});
}

inline std::string of(const CountedLine& where, const Counts& counts) {
  return object({{"file", string(where.line.file)},
                 {"line", std::to_string(where.line.number)},
                 {"space", string(where.global ? "global" : "shared")},
                 {"access", string(where.is_store ? "store" : "load")},
                 {"bytes", std::to_string(counts.worst.width)},
                 {"unit", string(where.global ? line_noun() : "pass")},
                 {"cost", std::to_string(counts.worst.cost.actual)},
                 {"best", std::to_string(counts.worst.cost.best)},
                 {"requests", std::to_string(counts.requests)},
                 {"total_cost", std::to_string(counts.cost)},
                 {"total_best", std::to_string(counts.best)}});
}

inline std::string report(const CountsByLine& lines, std::size_t launches, bool finished) {
  std::vector<std::string> found;
  std::vector<std::string> counts;
  for (const Finding& finding : findings.all()) found.push_back(of(finding));
  for (const auto& [where, count] : lines) counts.push_back(of(where, count));
  return object({{"arch", string(settings.model.name)},
                 {"launches", std::to_string(launches)},
                 {"finished", finished ? "true" : "false"},
                 {"findings", array(found)},
                 {"counts", array(counts)}}) +
         "\n";
}

}  // namespace checker::json
