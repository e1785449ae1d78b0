// Arithmetic whose result C++ leaves undefined, and a ballot that loses lanes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "analysis.hpp"

namespace checker {

class Arithmetic : public Analysis {
 public:
  using Analysis::Analysis;

  // `type` is the operands', and `result` is what a conversion makes.
  [[gnu::cold]] void undefined(Site site, Undefined what, const std::string& type,
                               const std::string& result, long long a, long long b) {
    if (!reported_.insert(site).second) return;
    if (what == Undefined::convert) {
      return hold(site, Kind::conversion, "converts a " + type + " that " + result + " cannot hold",
                  "clamp the value first, or use an intrinsic such as __float2int_rz");
    }
    if (what == Undefined::shift) {
      return hold(
          site, Kind::shift,
          "shifts a value of type " + type + " by " + std::to_string(b) + " bits",
          "shift a wider type, or treat that count apart: NVIDIA and AMD give different results");
    }
    constexpr const char* signs[] = {" + ", " - ", " * ", " - ", " / "};
    const std::string sum = std::to_string(a) + signs[static_cast<int>(what)] + std::to_string(b);
    hold(site, Kind::overflow, "computes " + sum + ", which " + type + " cannot hold",
         "widen an operand first, or use an unsigned type if it is meant to wrap round");
  }

  [[gnu::cold]] void ballot_cut(Site site, unsigned bits) {
    if (!reported_.insert(site).second) return;
    hold(site, Kind::ballot_cut, "keeps " + std::to_string(bits) + " bits of a ballot of 64 lanes",
         "keep it in an unsigned long long, and count with __popcll or __ffsll");
  }

  void launch_begins() { earlier_findings_ = std::ptrdiff_t(context.findings.all.size()); }

  // Where the launch has a race, that is the cause to mend.
  [[gnu::cold]] void launch_ends() {
    const auto is_race = [](const Finding& finding) {
      return finding.kind == Kind::shared_race || finding.kind == Kind::global_race;
    };
    const std::vector<Finding>& all = context.findings.all;
    if (std::any_of(all.begin() + earlier_findings_, all.end(), is_race)) held_.clear();
    for (const Finding& finding : std::exchange(held_, {})) context.report(finding);
    reported_.clear();
  }

 private:
  void hold(Site site, Kind kind, const std::string& what, const char* remedy) {
    held_.push_back({sites.line(site), kind, {running.who() + " " + what}, remedy, running.moment});
  }

  std::set<Site> reported_;
  std::vector<Finding> held_;
  std::ptrdiff_t earlier_findings_ = 0;
};

}  // namespace checker
