// The findings as SARIF 2.1.0, which code hosts show in a pull request.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <set>
#include <string>

#include "json.hpp"

namespace checker::sarif {

inline std::string uri_of(const std::string& path) {
  std::string uri = path[0] == '/' ? "file://" : "";
  for (const unsigned char c : path) {
    char code[4];
    std::snprintf(code, sizeof code, "%%%02X", c);
    const bool plain = c < 0x80 && (std::isalnum(c) != 0 || std::strchr("/-._~", c) != nullptr);
    uri += plain ? std::string(1, char(c)) : code;
  }
  return uri;
}

inline Json message(const std::string& text) {
  return {{"text", text}};
}

inline Json place_of(const Line& line) {
  return {{"artifactLocation", {{"uri", uri_of(line.file)}}},
          {"region", {{"startLine", std::max(line.number, 1)}}}};
}

inline std::string rule_id(std::string kind) {
  std::replace(kind.begin(), kind.end(), ' ', '-');
  return kind;
}

inline Json result_for(const Finding& finding) {
  std::string text = finding.name();
  Json related = Json::array();
  for (const Detail& detail : finding.details) {
    text += "\n" + detail.spelled();
    if (detail.line.file.empty()) continue;
    related.push_back({{"id", related.size()},
                       {"physicalLocation", place_of(detail.line)},
                       {"message", message(detail.text)}});
  }
  if (!finding.remedy.empty()) text += "\nremedy: " + finding.remedy;
  return {{"ruleId", rule_id(finding.name())},
          {"level", "error"},
          {"message", message(text)},
          {"locations", {{{"physicalLocation", place_of(finding.line)}}}},
          {"relatedLocations", related}};
}

inline Json rule_for(const Finding& finding) {
  const std::string what =
      "kernelcheck ran the program on the CPU, and found: " + finding.name() + ".";
  return {
      {"id", rule_id(finding.name())},
      {"shortDescription", message(finding.name())},
      {"fullDescription", message(what)},
      {"help", message(what + " The message says what happened, and gives a remedy where the "
                              "cause is clear. docs/checker.md explains each kind of finding.")}};
}

inline std::string report(const Outcome& outcome, const std::string& category) {
  std::set<std::string> kinds;
  Json rules = Json::array(), results = Json::array();
  for (const Finding& finding : outcome.findings.all) {
    results.push_back(result_for(finding));
    if (kinds.insert(finding.name()).second) rules.push_back(rule_for(finding));
  }
  const Json run = {{"tool", {{"driver", {{"name", "kernelcheck"}, {"rules", rules}}}}},
                    {"automationDetails", {{"id", "kernelcheck/" + category + "/"}}},
                    {"invocations", {{{"executionSuccessful", outcome.finished}}}},
                    {"results", results}};
  return text_of({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                  {"version", "2.1.0"},
                  {"runs", Json::array({run})}},
                 2);
}

}  // namespace checker::sarif
