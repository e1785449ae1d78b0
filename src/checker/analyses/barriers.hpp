// A barrier that not every thread of the block reaches, at the same place and in the same round.
#pragma once

#include <algorithm>
#include <string>

#include "analysis.hpp"

namespace checker {

class Barriers : public Analysis {
 public:
  using Analysis::Analysis;

  void barrier_opens() {
    const Thread* const begin = running.threads.data();
    const Thread* const end = begin + running.thread_count;
    const Thread* const first =
        std::find_if(begin, end, [](const Thread& t) { return !t.returned; });
    const Thread* const absent = std::find_if(
        begin, end, [&](const Thread& t) { return t.returned || t.frames != first->frames; });
    if (absent != end) report(first, absent);
  }

 private:
  [[gnu::cold]] void report(const Thread* first, const Thread* absent) {
    const Thread* const begin = running.threads.data();
    Finding finding{sites.line(first->site()),
                    Kind::barrier,
                    {running.who(static_cast<unsigned>(first - begin)) + " waits here"},
                    "put the test around the memory access, and leave __syncthreads() outside it",
                    first->paused};
    const std::string other = ", but " + running.thread_name(static_cast<unsigned>(absent - begin));
    const auto [own, others] = std::mismatch(first->frames.begin(), first->frames.end(),
                                             absent->frames.begin(), absent->frames.end());
    if (absent->returned) {
      finding.details[0].text += other + " has returned";
    } else if (absent->site() != first->site() || own == first->frames.end() ||
               own->site != others->site) {
      finding.details[0].text += other + " waits at " + sites.line(absent->site()).text();
    } else {
      finding.details[0].text += " in round " + std::to_string(own->round) + " of the loop at " +
                                 sites.line(own->site).text() + other + " in round " +
                                 std::to_string(others->round);
    }
    // A later round of a loop that the other thread has left: their counts differ.
    if (std::any_of(own, first->frames.end(), [](const Frame& frame) { return frame.round > 1; }) &&
        (absent->returned || others == absent->frames.end() || own->site != others->site)) {
      finding.remedy =
          "give every thread the same number of rounds, and put any test around the memory access";
    }
    running.barrier_failed = !context.findings.allows(finding.line, finding.kind);
    context.stop_unless_allowed(finding);  // Whatever followed would only be a symptom.
  }
};

}  // namespace checker
