// The host touching device memory, and a kernel using what only the host may use.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "analysis.hpp"

namespace checker {

class HostAndDevice : public Analysis {
 public:
  using Analysis::Analysis;

  void launch_begins() {
    given_variables_.clear();
    for (const ArgumentWord& word : running.arguments) {
      if (word.region != nullptr && word.region->variable && !word.region->exposed) {
        given_variables_.push_back(word.region);
      }
    }
  }

  [[gnu::always_inline]] void access(const Access& access) {
    const bool writes_constant =
        access.action != Action::load && access.region->kind == Region::Kind::constant;
    if (RARELY(writes_constant || !given_variables_.empty())) judge(access, writes_constant);
  }

  void host_access(const Access& access) {
    const bool visible = access.region->kind == Region::Kind::host_visible;
    if (visible && access.region->usable.holds(access.address, access.bytes)) return;
    if (reported_.insert(access.site).second) report(access, visible);
  }

 private:
  [[gnu::cold]] void report(Access access, bool visible) {
    const Region& region = *access.region;
    Finding finding{sites.line(context.host_site()),
                    Kind::host_touches_device,
                    {access.describe("the host")},
                    region.variable ? "copy with hipMemcpyToSymbol or hipMemcpyFromSymbol"
                                    : "work on a host array, and copy it with hipMemcpy"};
    if (visible) {
      finding.kind = Kind::host_bounds;
      finding.details[0].text += region.freed != Sites::root
                                     ? ", after it was freed"
                                     : ", which has " + counted(region.span.bytes, "byte");
      finding.remedy = "";
    }
    if (!region.variable) {
      finding.details.emplace_back(sites.line(region.made), "it is allocated here");
    }
    context.report(finding);
  }

  [[gnu::cold, gnu::noinline]] void judge(Access access, bool writes_constant) {
    if (writes_constant) {
      context.stop({sites.line(access.site),
                    Kind::constant_written,
                    {access.describe(running.who())},
                    "declare it __device__: only the host can write __constant__ memory"});
    }
    if (std::count(given_variables_.begin(), given_variables_.end(), access.region) == 0) return;
    context.stop({running.launch_line,
                  Kind::host_address,
                  {"host code took the address of " + access.region->name +
                   ", which is not its address on the device"},
                  "name the variable in the kernel, or pass what hipGetSymbolAddress gives"});
  }

  std::vector<const Region*> given_variables_;
  std::set<Site> reported_;
};

}  // namespace checker
