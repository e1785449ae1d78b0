// The findings and counts, for graders and editors.
#pragma once

#include <set>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

#include "counts.hpp"

namespace checker {

using Json = nlohmann::ordered_json;

// A path may hold bytes that are not UTF-8.
inline std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace checker

namespace checker::json {

inline Json of(const Finding& finding) {
  std::string message;
  for (const Detail& detail : finding.details)
    message += (message.empty() ? "" : "\n") + detail.spelled();
  return {{"kind", finding.name()},
          {"file", finding.line.file},
          {"line", finding.line.number},
          {"message", message},
          {"remedy", finding.remedy.empty() ? Json() : Json(finding.remedy)}};
}

inline Json of(const hip_cpu::Model& model, const CountedLine& where, const Counts& counts) {
  return {{"file", where.line.file},
          {"line", where.line.number},
          {"space", where.global ? "global" : "shared"},
          {"access", where.is_store ? "store" : "load"},
          {"bytes", counts.worst.width},
          {"unit", where.global ? line_noun(model) : "pass"},
          {"cost", counts.worst.cost.actual},
          {"best", counts.worst.cost.best},
          {"requests", counts.requests},
          {"total_cost", counts.cost},
          {"total_best", counts.best}};
}

inline Json of(const Coverage& coverage) {
  const auto parts = [](const Coverage::Parts& of, const char* more, std::uint64_t count) -> Json {
    return {{"watched", of.watched}, {"run", of.run}, {"left_out", of.left_out}, {more, count}};
  };
  return {{"complete", coverage.complete()},
          {"launches", parts(coverage.launches, "cut_short", coverage.launches_cut_short)},
          {"blocks", parts(coverage.blocks, "skimmed", coverage.blocks_skimmed)}};
}

inline Json of(const std::set<std::pair<Line, std::string>>& texts, const char* key) {
  Json items = Json::array();
  for (const auto& [line, text] : texts)
    items.push_back({{"file", line.file}, {"line", line.number}, {key, text}});
  return items;
}

inline std::string report(const Outcome& outcome) {
  Json found = Json::array(), counts = Json::array();
  for (const Finding& finding : outcome.findings.all) found.push_back(of(finding));
  for (const auto& [where, count] : outcome.counts)
    counts.push_back(of(outcome.model, where, count));
  return text_of({{"arch", outcome.model.name},
                  {"launches", outcome.launches},
                  {"finished", outcome.finished},
                  {"findings", found},
                  {"counts", counts},
                  {"allowed", of(outcome.findings.allowed, "kind")},
                  {"doubts", of(outcome.findings.doubts, "kind")},
                  {"notes", of(outcome.findings.notes, "message")},
                  {"leaked_bytes", outcome.leaks.bytes},
                  {"never_launched", outcome.never_launched},
                  {"ran_as_one_block", outcome.ran_as_one_block},
                  {"coverage", of(outcome.coverage)}},
                 2);
}

}  // namespace checker::json
