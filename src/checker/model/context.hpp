// All that the analyses share. The runtime fills it in, and so can a test.
#pragma once

#include <cstdlib>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "objects.hpp"
#include "regions.hpp"
#include "shadow.hpp"
#include "streams.hpp"

namespace checker {

struct Context {
  Running running;
  hip_cpu::Model model = hip_cpu::models[0];
  Sites sites;
  Findings findings;
  Regions regions;
  StreamOrder streams;
  Records records;
  PerRegion<Shadow> shadows;
  Objects objects;
  bool in_doubt = false;  // What this launch does may stem from work that was left out.

  std::function<Site()> host_site;          // The call that the host is making.
  std::function<void()> yield;              // Lets the block's other threads run first.
  std::function<void(hipError_t)> abandon;  // Ends the launch, and does not return.

  Shadow& shadow_of(const Region& region) { return shadows.of(region, records); }

  [[gnu::cold]] void report(Finding finding) {
    if (in_doubt) {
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
    report(std::move(finding));
    abandon(error);
    std::abort();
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
