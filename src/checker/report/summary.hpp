// Findings, as a compiler prints errors, and the last lines of a run.
#pragma once

#include <string>

#include "outcome.hpp"

namespace checker {

inline std::string text_of(const Finding& finding) {
  std::string text = finding.line.text() + ": error: " + finding.name() + "\n";
  for (const Detail& detail : finding.details) text += "  " + detail.spelled() + "\n";
  return finding.remedy.empty() ? text : text + "  remedy: " + finding.remedy + "\n";
}

inline std::string text_of(const Coverage& coverage) {
  const auto parts = [](const Coverage::Parts& of) {
    return std::to_string(of.watched) + " watched, " + std::to_string(of.run) + " run unwatched, " +
           std::to_string(of.left_out) + " left out";
  };
  const auto more = [](std::uint64_t count, const char* what) {
    return count > 0 ? "; " + std::to_string(count) + what : "";
  };
  std::string text = "checker: launches: " + parts(coverage.launches) +
                     more(coverage.launches_cut_short, " cut short") +
                     "\nchecker: blocks: " + parts(coverage.blocks) +
                     more(coverage.blocks_skimmed, " too long to watch to their end") + "\n";
  if (coverage.results_may_be_wrong()) {
    text += "checker: work was left out, so the program's own results may be wrong\n";
  }
  return text;
}

inline std::string line_of_names(const std::string& heading, const std::set<std::string>& names) {
  std::string text;
  for (const std::string& name : names)
    text += (text.empty() ? "checker: " + heading + ": " : ", ") + name;
  return text.empty() ? text : text + "\n";
}

inline std::string summary_of(const Outcome& outcome) {
  std::string text;
  if (outcome.launches == 0) text += "checker: no kernel was launched, so none was checked\n";
  text += line_of_names("never launched, and so not checked", outcome.never_launched);
  text += line_of_names("only ever ran as one block", outcome.ran_as_one_block);
  if (const Leaks& leaks = outcome.leaks; leaks.count > 0) {
    text += "checker: never freed: " + counted(leaks.bytes, "byte") + " in " +
            counted(leaks.count, "allocation") + "; the largest is from " + leaks.largest.text() +
            "\n";
  }
  if (outcome.sampled) text += text_of(outcome.coverage);
  const std::size_t allowed = outcome.findings.allowed.size();
  return text + "checker: " + counted(outcome.findings.all.size(), "finding") + " in " +
         (outcome.sampled ? "what was watched of " : "") +
         counted(outcome.launches, "launch", "es") +
         (outcome.finished ? "" : ", before it was cut short") +
         (allowed > 0 ? ", and " + std::to_string(allowed) + " allowed" : "") +
         (outcome.sampled && !outcome.coverage.complete() ? "; this is not a full check" : "") +
         "\n";
}

}  // namespace checker
