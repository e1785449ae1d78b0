// The findings as SARIF 2.1.0, which code hosts show in a pull request.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <set>
#include <string>
#include <vector>

#include "json.hpp"

namespace checker::sarif {

using json::array;
using json::object;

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

inline std::string message(const std::string& text) {
  return object({{"text", json::string(text)}});
}

inline std::string place_of(const Line& line) {
  return object({{"artifactLocation", object({{"uri", json::string(uri_of(line.file))}})},
                 {"region", object({{"startLine", std::to_string(std::max(line.number, 1))}})}});
}

inline std::string rule_id(std::string kind) {
  std::replace(kind.begin(), kind.end(), ' ', '-');
  return json::string(kind);
}

inline std::string result_for(const Finding& finding) {
  std::string text = finding.kind;
  std::vector<std::string> related;
  for (const Detail& detail : finding.details) {
    text += "\n" + detail.spelled();
    if (detail.line.file.empty()) continue;
    related.push_back(object({{"id", std::to_string(related.size())},
                              {"physicalLocation", place_of(detail.line)},
                              {"message", message(detail.text)}}));
  }
  if (!finding.remedy.empty()) text += "\nremedy: " + finding.remedy;
  return object({{"ruleId", rule_id(finding.kind)},
                 {"level", json::string("error")},
                 {"message", message(text)},
                 {"locations", array({object({{"physicalLocation", place_of(finding.line)}})})},
                 {"relatedLocations", array(related)}});
}

inline std::string report(const Outcome& outcome) {
  std::set<std::string> rules;
  std::vector<std::string> results;
  for (const Finding& finding : outcome.findings.all) {
    rules.insert(
        object({{"id", rule_id(finding.kind)}, {"shortDescription", message(finding.kind)}}));
    results.push_back(result_for(finding));
  }
  const std::string driver = object(
      {{"name", json::string("kernelcheck")}, {"rules", array({rules.begin(), rules.end()})}});
  const std::string run = object(
      {{"tool", object({{"driver", driver}})},
       {"invocations", array({object({{"executionSuccessful", json::truth(outcome.finished)}})})},
       {"results", array(results)}});
  return object({{"$schema", json::string("https://json.schemastore.org/sarif-2.1.0.json")},
                 {"version", json::string("2.1.0")},
                 {"runs", array({run})}}) +
         "\n";
}

}  // namespace checker::sarif
