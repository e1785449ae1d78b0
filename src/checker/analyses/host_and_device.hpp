// The host touching device memory, and a kernel given an address that only the host may use.
#pragma once

#include <cstring>
#include <set>
#include <vector>

#include "analysis.hpp"

namespace checker {

class HostAndDevice : public Analysis {
 public:
  void launch_begins() {
    given_constant_ = ~Address{0};
    given_variables_.clear();
    const hip_cpu::Launch& launch = *running.launch;
    for (std::size_t at = 0; at + sizeof(Address) <= launch.call_bytes; at += sizeof(Address)) {
      Address word = 0;
      std::memcpy(&word, static_cast<const char*>(launch.call) + at, sizeof word);
      const Region* const region = memory.around(word);
      if (region != nullptr && region->span.holds(word)) {
        if (region->variable() && !region->exposed) given_variables_.push_back(region);
      } else if (image.constants.holds(word) && !image.code.holds(word)) {
        given_constant_ = std::min(given_constant_, word);
      }
    }
  }

  // A kernel's own literals and tables lie among the host's constants, but are no arguments.
  [[nodiscard]] bool is_own_constant(Address address) const {
    for (const uint3* builtin : {&threadIdx, &blockIdx, &blockDim, &gridDim}) {
      if (address - address_of(builtin) < sizeof *builtin) return true;
    }
    return image.constants.holds(address) && address < given_constant_;
  }

  void access(const Access& access) {
    const bool writes_constant =
        access.action != Action::load && access.region->kind == Region::Kind::constant;
    if (writes_constant || !given_variables_.empty()) judge(access);
  }

  void host_access(const Access& access) {
    const Region& region = *access.region;
    const bool visible = region.kind == Region::Kind::host_visible;
    if (visible && region.usable.holds(access.address, access.bytes)) return;
    if (!reported_.insert(access.site).second) return;
    Finding finding{sites.line(sites.here()),
                    "host access to device memory",
                    {access.describe("the host")},
                    region.variable() ? "copy with hipMemcpyToSymbol or hipMemcpyFromSymbol"
                                      : "work on a host array, and copy it with hipMemcpy"};
    if (visible) {
      finding.kind = "host access out of bounds";
      finding.details[0] += region.freed != Sites::root
                                ? ", after it was freed"
                                : ", which has " + counted(region.span.bytes, "byte");
      finding.remedy = "";
    }
    if (!region.variable()) {
      finding.details.push_back(sites.line(region.made).text() + ": it is allocated here");
    }
    findings.report(finding);
  }

 private:
  [[gnu::noinline]] void judge(const Access& access) const {
    if (access.region->kind == Region::Kind::constant && access.action != Action::load) {
      findings.report({sites.line(access.site),
                       "write to constant memory",
                       {access.describe()},
                       "declare it __device__: only the host can write __constant__ memory"});
      stop_launch();
    }
    for (const Region* variable : given_variables_) {
      if (variable != access.region) continue;
      findings.report({running.launch_line(),
                       "kernel is given a host address",
                       {"host code took the address of " + variable->name +
                        ", which is not its address on the device"},
                       "name the variable in the kernel, or pass what hipGetSymbolAddress gives"});
      stop_launch();
    }
  }

  Address given_constant_ = 0;  // The lowest of the host's constants that an argument points to.
  std::vector<const Region*> given_variables_;
  std::set<Site> reported_;
};

}  // namespace checker
