// Prints findings as a compiler prints errors, each cause once.
#pragma once

#include <cctype>
#include <cstdio>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "../runtime/sites.hpp"

namespace checker {

inline std::string counted(std::size_t count, const std::string& one, const char* ending = "s") {
  return std::to_string(count) + " " + one + (count == 1 ? "" : ending);
}

struct Finding {
  Line line;
  std::string kind;
  std::vector<std::string> details;
  std::string remedy;  // Empty where the cause is unclear.
};

class Findings {
 public:
  void report(Finding finding) {
    if (!seen_.insert({finding.line, finding.kind}).second) return;
    if (settings.cuda) spell_as_cuda(finding.remedy);
    std::fflush(stdout);
    if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\033[K");  // Progress may stand there.
    std::fprintf(stderr, "%s: error: %s\n", finding.line.text().c_str(), finding.kind.c_str());
    for (const std::string& detail : finding.details) {
      std::fprintf(stderr, "  %s\n", detail.c_str());
    }
    if (!finding.remedy.empty()) std::fprintf(stderr, "  remedy: %s\n", finding.remedy.c_str());
    all_.push_back(std::move(finding));
  }

  // One missing barrier upsets many lines. Returns whether this one was not yet blamed for a race
  // in that memory.
  bool blame(const Line& line, bool shared) { return blamed_.insert({line, shared}).second; }
  [[nodiscard]] bool blames(const Line& line, bool shared) const {
    return blamed_.count({line, shared}) > 0;
  }

  [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

 private:
  static void spell_as_cuda(std::string& text) {
    for (std::size_t at = 0; (at = text.find("hip", at)) != std::string::npos; ++at) {
      if (std::isupper(static_cast<unsigned char>(text[at + 3])) != 0) text.replace(at, 3, "cuda");
    }
  }

  std::vector<Finding> all_;
  std::set<std::pair<Line, std::string>> seen_;
  std::set<std::pair<Line, bool>> blamed_;
};

inline Findings findings;

}  // namespace checker
