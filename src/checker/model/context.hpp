// All that the analyses share. The runtime fills it in, and so can a test.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "crowd.hpp"
#include "objects.hpp"
#include "regions.hpp"
#include "streams.hpp"

namespace checker {

struct Context {
  Running running;
  hip_cpu::Model model = hip_cpu::models[0];
  Sites sites;
  Findings findings;
  Records records;
  Regions regions;
  StreamOrder streams;
  PerRegion<Shadow> shadows;
  PerRegion<Crowds> crowds;
  Objects objects;
  bool in_doubt = false;  // Whatever is found now may stem from work that was left out.
  // In this launch, the accesses whose address or whose branch such work has chosen.
  std::set<Site> doubtful_sites;

  std::function<Site()> host_site;          // The call that the host is making.
  std::function<void()> yield;              // Lets the block's other threads run first.
  std::function<void(hipError_t)> abandon;  // Ends the launch, and does not return.

  Shadow& shadow_of(const Region& region) { return shadows.of(region, records); }

  void doubt(Site site) { doubtful_sites.insert(sites.line(site).site); }

  // A fault of an access depends on that access alone. Any other may follow from what was skipped.
  [[nodiscard, gnu::cold]] bool doubts(const Line& line, Kind kind) const {
    const bool of_an_access = kind <= Kind::global_race;
    return in_doubt ||
           (of_an_access ? doubtful_sites.count(line.site) > 0 : !doubtful_sites.empty());
  }

  [[gnu::cold]] void report(Finding finding) {
    const auto is_doubtful = [&](const Detail& detail) {
      return doubts(detail.line, finding.kind);
    };
    if (doubts(finding.line, finding.kind) ||
        std::any_of(finding.details.begin(), finding.details.end(), is_doubtful)) {
      findings.doubts.insert({finding.line, finding.name()});
      return;
    }
    add_callers(finding);
    if (running.launch != nullptr) {
      finding.details.emplace_back(running.launch_line, shape_of(*running.launch, running.kernel));
    }
    findings.add(std::move(finding));
  }

  // The thread never resumes, so what it was about to do never happens.
  [[noreturn, gnu::cold]] void stop(Finding finding, hipError_t error = hipErrorLaunchFailure) {
    finding.stops_launch = true;
    if (findings.allows(finding.line, finding.kind))
      finding.details.emplace_back(
          "a comment allows this, but the rest of the launch cannot be checked after it");
    report(std::move(finding));
    abandon(error);
    std::abort();
  }

  // For a fault after which a GPU may go on.
  [[gnu::cold]] void stop_unless_allowed(Finding finding) {
    findings.allows(finding.line, finding.kind) ? findings.add(std::move(finding))
                                                : stop(std::move(finding));
  }

 private:
  // The first detail is about the finding's own line. Each chain of calls is told once.
  void add_callers(Finding& finding) const {
    std::vector<Detail> details;
    std::set<std::vector<Line>> told;
    for (const Detail& detail : finding.details) {
      const std::vector<Line> callers = sites.callers(details.empty() ? finding.line : detail.line);
      details.push_back(detail);
      if (!told.insert(callers).second) continue;
      for (const Line& line : callers) details.emplace_back(line, "called from here");
    }
    finding.details = std::move(details);
  }
};

}  // namespace checker
