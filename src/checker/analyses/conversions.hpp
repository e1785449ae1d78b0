// A floating-point number that the integer type it is converted to cannot hold.
#pragma once

#include <set>
#include <string>

#include "analysis.hpp"

namespace checker {

class Conversions : public Analysis {
 public:
  using Analysis::Analysis;

  [[gnu::cold]] void out_of_range(Site site, const std::string& from, const std::string& to) {
    if (!reported_.insert(site).second) return;
    context.report({sites.line(site),
                    "conversion out of range",
                    {running.who() + " converts a " + from + " that " + to + " cannot hold",
                     std::string("a GPU and a CPU give different values, so what follows here may "
                                 "differ too")},
                    "clamp the value first, or use an intrinsic such as __float2int_rz"});
  }

 private:
  std::set<Site> reported_;
};

}  // namespace checker
