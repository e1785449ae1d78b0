// What a run has found, each cause once.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "kinds.hpp"
#include "running.hpp"

namespace checker {

[[gnu::cold]] inline std::string counted(std::size_t count, const std::string& one,
                                         const char* ending = "s") {
  return std::to_string(count) + " " + one + (count == 1 ? "" : ending);
}

// A line of a finding, which may be about another place in the source.
struct Detail {
  Detail(std::string about_this) : text(std::move(about_this)) {}
  Detail(Line other, std::string about_it) : line(std::move(other)), text(std::move(about_it)) {}

  [[nodiscard]] std::string spelled() const {
    return line.file.empty() ? text : line.text() + ": " + text;
  }

  Line line;
  std::string text;
};

struct Finding {
  Line line;
  Kind kind;
  std::vector<Detail> details;
  std::string remedy;        // Empty where the cause is unclear.
  Moment moment = 0;         // When it happened, if that was before it was reported.
  std::string subject = {};  // It completes the kind's name.
  bool stops_launch = false;

  [[nodiscard]] std::string name() const { return name_of(kind) + subject; }
};

[[gnu::cold]] inline std::string shape_of(const hip_cpu::Launch& launch, const char* kernel) {
  const auto sides = [](dim3 d) {
    return "(" + std::to_string(d.x) + ", " + std::to_string(d.y) + ", " + std::to_string(d.z) +
           ")";
  };
  const std::string fixed = launch.static_bytes > 0
                                ? " dynamic and " + std::to_string(launch.static_bytes) + " static"
                                : "";
  return std::string(kernel) + " is launched with grid " + sides(launch.grid) + ", block " +
         sides(launch.block) + " and " + std::to_string(launch.shared_bytes) + fixed +
         " shared bytes";
}

class Findings {
 public:
  [[gnu::cold]] void add(Finding finding) {
    if (!finding.stops_launch && allows(finding.line, finding.kind)) {
      allowed.insert({finding.line, finding.name()});
    } else if (seen_.insert({finding.line, finding.kind}).second) {
      all.push_back(std::move(finding));
      if (on_new) on_new(all.back());
    }
  }

  [[nodiscard]] bool has(const Line& line, Kind kind) const {
    return seen_.count({line, kind}) + allowed.count({line, name_of(kind)}) > 0;
  }

  // `words` is what follows "kernelcheck: allow" in a comment.
  [[gnu::cold]] void allow(const Line& line, const std::string& words) {
    std::istringstream list(words);
    for (std::string item; std::getline(list, item, ',');) {
      std::string word;
      if (std::istringstream(item) >> word) allowances_.emplace(line, word);
    }
  }

  [[nodiscard, gnu::cold]] bool allows(const Line& line, Kind kind) const {
    const std::string words = std::string(" ") + name_of(kind) + " ";
    for (auto [one, end] = allowances_.equal_range(line); one != end; ++one) {
      if (words.find(" " + one->second + " ") != std::string::npos) return true;
    }
    return false;
  }

  // One missing barrier upsets many lines. Returns whether this one was not yet blamed for a race
  // in that memory.
  [[gnu::cold]] bool blame(const Line& line, bool shared) {
    return blamed_.insert({line, shared}).second;
  }
  [[nodiscard, gnu::cold]] bool blames(const Line& line, bool shared) const {
    return blamed_.count({line, shared}) > 0;
  }

  std::vector<Finding> all;
  std::set<std::pair<Line, std::string>> allowed, notes;
  std::set<std::pair<Line, std::string>> doubts;  // What left-out work may have caused.
  std::function<void(Finding&)> on_new;

 private:
  std::set<std::pair<Line, Kind>> seen_;
  std::set<std::pair<Line, bool>> blamed_;
  std::multimap<Line, std::string> allowances_;
};

}  // namespace checker
