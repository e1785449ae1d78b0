// Starts a run, and takes in the program's files as they start.
#include "run.hpp"

#include <sys/prctl.h>

#include <cctype>
#include <csignal>
#include <cstdio>
#include <exception>

#include <hip/detail/memory.hpp>

#include "../report/summary.hpp"

namespace checker {
namespace {

void spell_as_cuda(std::string& text) {
  for (std::size_t at = 0; (at = text.find("hip", at)) != std::string::npos; ++at) {
    if (std::isupper(static_cast<unsigned char>(text[at + 3])) != 0) text.replace(at, 3, "cuda");
  }
}

void announce(Finding& finding) {
  if (run().program.is_cuda) spell_as_cuda(finding.remedy);
  std::fflush(stdout);
  if (isatty(STDERR_FILENO) != 0) std::fputs("\033[K", stderr);  // Progress may stand there.
  std::fputs(text_of(finding).c_str(), stderr);
  if (run().journal.in_child()) run().journal.add(finding);
  if (run().settings.gdb) stop_in_debugger();
}

// Looking costs a few files, so it happens only after each 16 MiB.
void look_at_memory() {
  constexpr std::size_t step = std::size_t{16} << 20;
  if (run().context.records.bytes < run().records_at_last_look + step) return;
  run().records_at_last_look = run().context.records.bytes;
  if (free_bytes() < 8 * step) end_for_want_of_memory();
}

void choose_model(const hip_cpu::Model& model) {
  const hip_cpu::Model& chosen = run().context.model;
  if (run().model_chosen && (chosen.amd != model.amd || chosen.lanes != model.lanes)) {
    std::fprintf(stderr, "kernelcheck: this program is built for %s, which cannot run as %s\n",
                 model.name, chosen.name);
    std::_Exit(2);
  }
  if (std::exchange(run().model_chosen, true)) return;
  run().context.model = model;
  warpSize = static_cast<int>(model.lanes);
}

void add_variable(const kernelcheck::VariableRow& row) {
  using Kind = Region::Kind;
  constexpr Kind kinds[] = {Kind::static_shared, Kind::device, Kind::constant, Kind::host_visible};
  constexpr const char* nouns[] = {"static shared", "__device__ variable", "__constant__ variable",
                                   "__managed__ variable"};
  const Span span{address_of(row.start), row.bytes};
  if (run().context.regions.around(span.start) != nullptr) return;  // Another file has it too.
  const auto space = static_cast<std::size_t>(row.space);
  Region& region = run().context.regions.add(
      {kinds[space], span, nouns[space] + (" '" + std::string(row.name) + "'"), true},
      {span.start - kernelcheck::gap_bytes, span.bytes + 2 * kernelcheck::gap_bytes});
  region.written = !region.shared();
  if (row.space == kernelcheck::Space::managed) {
    hip_cpu::adopt(row.start, row.bytes, hip_cpu::Memory::managed);
  }
}

struct Lifetime {
  Lifetime() {
    const InMode busy;
    new (run_storage) Run;
    if (!run().settings.arch.empty()) choose_model(*hip_cpu::model_named(run().settings.arch));
    // However kernelcheck ends, the program ends with it.
    if (!run().settings.runs_alone() && !run().journal.in_child()) prctl(PR_SET_PDEATHSIG, SIGKILL);
    catch_signals();
  }
  ~Lifetime() { end_run(); }
} const lifetime;

}  // namespace

Run::Run() {
  context.sites.look_up = [this](const std::vector<Address>& all) {
    return program.places_of(all);
  };
  context.findings.on_new = announce;
  context.records.on_growth = look_at_memory;
  context.abandon = [this](hipError_t error) { block.abandon(error); };
  context.yield = [this] {
    block.yield();
    if (++running.moment >= alarm) on_alarm();
  };
  context.host_site = [this] {
    Site site = Sites::root;
    for (const Address frame : program.frames()) site = context.sites.enter(site, frame);
    return site;
  };
  const Span first_view{address_of(kernelcheck_views[0].bytes), sizeof kernelcheck_views[0].bytes};
  dynamic_shared = &context.regions.add(
      {Region::Kind::dynamic_shared, first_view, "dynamic shared memory", true},
      {address_of(kernelcheck_views), sizeof kernelcheck_views});
}

}  // namespace checker

namespace kernelcheck {

using namespace checker;

void add(const Unit& unit) {
  const FromHost from_host;
  Program& program = run().program;
  Findings& findings = run().context.findings;
  program.add(unit);
  if (unit.arch != nullptr) choose_model(*hip_cpu::model_named(unit.arch));
  for (const VariableRow& row : unit.variables) add_variable(row);
  for (const TextRow& row : unit.notes) {
    findings.notes.insert({program.line_in(row.file, row.number), row.text});
  }
  for (const TextRow& row : unit.allowances) {
    findings.allow(program.line_in(row.file, row.number), row.text);
  }
}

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
