// The findings and counts, for graders and editors.
#pragma once

#include <cstdio>
#include <set>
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

inline std::string truth(bool value) {
  return value ? "true" : "false";
}

inline std::string of(const Finding& finding) {
  std::vector<std::string> details;
  for (const Detail& detail : finding.details) details.push_back(detail.spelled());
  return object({{"kind", string(finding.kind)},
                 {"file", string(finding.line.file)},
                 {"line", std::to_string(finding.line.number)},
                 {"message", string(joined(details, "\n"))},
                 {"remedy", finding.remedy.empty() ? "null" : string(finding.remedy)}});
}

inline std::string of(const hip_cpu::Model& model, const CountedLine& where, const Counts& counts) {
  return object({{"file", string(where.line.file)},
                 {"line", std::to_string(where.line.number)},
                 {"space", string(where.global ? "global" : "shared")},
                 {"access", string(where.is_store ? "store" : "load")},
                 {"bytes", std::to_string(counts.worst.width)},
                 {"unit", string(where.global ? line_noun(model) : "pass")},
                 {"cost", std::to_string(counts.worst.cost.actual)},
                 {"best", std::to_string(counts.worst.cost.best)},
                 {"requests", std::to_string(counts.requests)},
                 {"total_cost", std::to_string(counts.cost)},
                 {"total_best", std::to_string(counts.best)}});
}

inline std::string of(const Coverage& coverage) {
  const auto parts = [](const Coverage::Parts& of, const char* more, std::uint64_t count) {
    return object({{"watched", std::to_string(of.watched)},
                   {"run", std::to_string(of.run)},
                   {"left_out", std::to_string(of.left_out)},
                   {more, std::to_string(count)}});
  };
  return object({{"complete", truth(coverage.complete())},
                 {"launches", parts(coverage.launches, "cut_short", coverage.launches_cut_short)},
                 {"blocks", parts(coverage.blocks, "skimmed", coverage.blocks_skimmed)}});
}

inline std::string of(const std::set<std::pair<Line, std::string>>& texts, const char* key) {
  std::vector<std::string> items;
  items.reserve(texts.size());
  for (const auto& [line, text] : texts) {
    items.push_back(object(
        {{"file", string(line.file)}, {"line", std::to_string(line.number)}, {key, string(text)}}));
  }
  return array(items);
}

inline std::string report(const Outcome& outcome) {
  std::vector<std::string> found;
  std::vector<std::string> counts;
  for (const Finding& finding : outcome.findings.all) found.push_back(of(finding));
  for (const auto& [where, count] : outcome.counts)
    counts.push_back(of(outcome.model, where, count));
  return object({{"arch", string(outcome.model.name)},
                 {"launches", std::to_string(outcome.launches)},
                 {"finished", truth(outcome.finished)},
                 {"findings", array(found)},
                 {"counts", array(counts)},
                 {"allowed", of(outcome.findings.allowed, "kind")},
                 {"doubts", of(outcome.findings.doubts, "kind")},
                 {"notes", of(outcome.findings.notes, "message")},
                 {"leaked_bytes", std::to_string(outcome.leaks.bytes)},
                 {"coverage", of(outcome.coverage)}}) +
         "\n";
}

}  // namespace checker::json
