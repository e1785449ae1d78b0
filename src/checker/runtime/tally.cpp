// What a checked program may ask about its own run.
#include <utility>

#include "run.hpp"

namespace kernelcheck {

using namespace checker;

namespace {

Work last_work;

void note_width(const CountedLine& where, std::size_t bytes) {
  if (where.is_store && !where.global) return;
  Narrowest& narrowest = !where.global    ? last_work.shared_load
                         : where.is_store ? last_work.global_store
                                          : last_work.global_load;
  if (narrowest.line == 0 || bytes < narrowest.bytes) {
    narrowest = {where.line.file.c_str(), where.line.number, bytes};
  }
}

}  // namespace

const Work& work_of_last_tally() {
  return last_work;
}

void report_last_tally_only() {
  const FromHost from_host;
  the<Traffic>().report_only(run().tally_lines);
}

Tally take_tally() {
  const FromHost from_host;
  Run& own = run();
  own.tally_lines = the<Traffic>().take_recent(the<Races>().from_others);
  own.tally_counts.clear();
  last_work = the<Traffic>().take_work();
  for (const auto& [where, c] : own.tally_lines) {
    note_width(where, c.worst.width);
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
