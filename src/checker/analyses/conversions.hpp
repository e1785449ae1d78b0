// A floating-point number that the integer type it is converted to cannot hold.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "analysis.hpp"

namespace checker {

class Conversions : public Analysis {
 public:
  using Analysis::Analysis;

  [[gnu::cold]] void out_of_range(Site site, const std::string& from, const std::string& to) {
    if (!reported_.insert(site).second) return;
    held_.push_back({sites.line(site),
                     "conversion out of range",
                     {running.who() + " converts a " + from + " that " + to + " cannot hold",
                      std::string("a GPU and a CPU give different values, so what follows here may "
                                  "differ too")},
                     "clamp the value first, or use an intrinsic such as __float2int_rz",
                     running.moment});
  }

  void launch_begins() { earlier_findings_ = std::ptrdiff_t(context.findings.all.size()); }

  // Where the launch has read garbage, that is the cause to mend.
  [[gnu::cold]] void launch_ends() {
    const auto reads_garbage = [](const Finding& finding) {
      return finding.kind.find("uninitialised") == 0 || finding.kind.find("race") == 0;
    };
    const std::vector<Finding>& all = context.findings.all;
    if (std::any_of(all.begin() + earlier_findings_, all.end(), reads_garbage)) held_.clear();
    for (const Finding& finding : std::exchange(held_, {})) context.report(finding);
  }

 private:
  std::set<Site> reported_;
  std::vector<Finding> held_;
  std::ptrdiff_t earlier_findings_ = 0;
};

}  // namespace checker
