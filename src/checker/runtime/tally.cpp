// What a checked program may ask about its own run.
#include <utility>

#include "run.hpp"

namespace kernelcheck {

using namespace checker;

Tally take_tally() {
  const FromHost from_host;
  Run& own = run();
  own.tally_lines = the<Traffic>().take_recent(the<Races>().from_others);
  own.tally_counts.clear();
  for (const auto& [where, c] : own.tally_lines) {
    own.tally_counts.push_back({where.line.file.c_str(), where.line.number, !where.global,
                                where.is_store, c.requests, c.cost, c.best, c.worst.cost.actual,
                                c.worst.cost.best, c.bytes, c.atomics, c.from_others});
  }
  own.tally.findings = own.context.findings.all.size() - own.findings_tallied;
  own.findings_tallied += own.tally.findings;
  own.tally.counts = own.tally_counts.data();
  own.tally.count_total = own.tally_counts.size();
  return std::exchange(own.tally, {});
}

}  // namespace kernelcheck
