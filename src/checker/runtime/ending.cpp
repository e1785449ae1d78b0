// Ends a run, however it ends: prints the counts and the summary, and writes the reports.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>
#include <utility>

#include "../report/counts.hpp"
#include "../report/json.hpp"
#include "../report/picture.hpp"
#include "../report/sarif.hpp"
#include "../report/summary.hpp"
#include "replay.hpp"
#include "run.hpp"

namespace checker {
namespace {

Leaks find_leaks() {
  Context& context = run().context;
  Leaks leaks;
  for (const Region& region : context.regions.all) {
    if (!run().heap.holds(region.span.start) || region.freed != Sites::root) continue;
    ++leaks.count;
    leaks.bytes += region.span.bytes;
    if (region.span.bytes > leaks.largest_bytes) {
      leaks.largest_bytes = region.span.bytes;
      leaks.largest = context.sites.line(region.made);
    }
    if (!run().settings.leaks) continue;
    context.report(
        {context.sites.line(region.made),
         Kind::leak,
         {region.name + ", of " + counted(region.span.bytes, "byte") + ", is never freed"},
         "free it after its last use, or give it to an object that does"});
  }
  return leaks;
}

// A template counts as one kernel.
std::set<std::string> kernels_with_blocks(std::uint64_t most) {
  std::map<std::string, std::uint64_t> blocks;
  for (const auto& [stub, kernel] : run().kernels) {
    if (kernel != nullptr)
      blocks[kernel->name] = std::max(blocks[kernel->name], run().most_blocks[kernel]);
  }
  std::set<std::string> names;
  for (const auto& [name, count] : blocks) {
    if (count == most) names.insert(name);
  }
  return names;
}

void give_verdict(Status status) {
  run().status = status;
  if (!run().settings.runs_alone()) {
    std::ofstream(run().settings.verdict) << static_cast<int>(status);
  } else if (status != Status::clean && status != Status::failed) {
    std::_Exit(static_cast<int>(status));
  }
}

// Programs that run alone may run side by side. One that finds the name taken adds its process id.
bool write_report(std::string path, const std::string& text) {
  if (run().settings.runs_alone()) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
    const std::size_t dot = path.find('.', path.rfind('/'));
    if (file < 0) path.insert(std::min(dot, path.size()), "-" + std::to_string(getpid()));
    if (file >= 0) close(file);
  }
  if (std::ofstream(path) << text << std::flush) return true;
  std::fprintf(stderr, "kernelcheck: cannot write '%s'\n", path.c_str());
  return false;
}

// GitHub keeps one report of each category. The driver's programs all have one name.
std::string category_of_run() {
  const std::string& path = run().settings.sarif;
  std::string file = path.substr(path.rfind('/') + 1);
  if (!run().settings.runs_alone()) return file;
  std::string command;
  std::getline(std::ifstream("/proc/self/cmdline"), command, char(EOF));
  std::replace(command.begin(), command.end(), '\0', ' ');
  return file + "/" + command.substr(0, command.size() - 1);
}

bool write_reports(const Outcome& outcome) {
  const Settings& settings = run().settings;
  bool written = settings.json.empty() || write_report(settings.json, json::report(outcome));
  written &= settings.sarif.empty() ||
             write_report(settings.sarif, sarif::report(outcome, category_of_run()));
  written &= settings.picture.empty() || write_report(settings.picture, Picture(outcome).svg());
  written &= settings.replay.empty() || write_report(settings.replay, replay_page(outcome));
  return written;
}

void print(const Outcome& outcome) {
  const Settings& settings = run().settings;
  FILE* const out = settings.counts ? stdout : stderr;
  if (settings.counts) print_counts(outcome, settings.banks);
  for (const auto& [line, text] : outcome.findings.doubts) {
    std::fprintf(out,
                 "%s: note: perhaps a fault (%s), but work that was left out may be its cause\n",
                 line.text().c_str(), text.c_str());
  }
  const bool has_news =
      !outcome.coverage.complete() || (settings.runs_alone() && !outcome.findings.all.empty());
  if (settings.counts || has_news) std::fputs(summary_of(outcome).c_str(), out);
}

}  // namespace

void end_run(std::optional<Status> cut_short) {
  mode = Mode::checker;
  Run& own = run();
  if (std::exchange(own.ended, true)) return;
  Findings& findings = own.context.findings;
  if (own.running.launch != nullptr) tell_all([](auto& analysis) { analysis.launch_ends(); });
  own.running.launch = nullptr;
  the<StreamRaces>().run_ends();
  if (own.journal.in_child()) return;

  const Settings& settings = own.settings;
  const bool reports = !settings.json.empty() || !settings.picture.empty() || settings.counts;
  const Leaks leaks = !cut_short && (reports || settings.leaks) ? find_leaks() : Leaks{};
  findings.on_new = nullptr;  // A child has printed its own.
  for (const Finding& finding : own.journal.read()) findings.add(finding);
  const CountsByLine none;
  const Outcome outcome{own.context.model,
                        findings,
                        reports ? the<Traffic>().all() : none,
                        own.running.launch_number,
                        !cut_short,
                        settings.samples(),
                        own.coverage,
                        leaks,
                        kernels_with_blocks(0),
                        kernels_with_blocks(1)};
  print(outcome);
  bool well_used = write_reports(outcome);
  if (!settings.kernel.empty() && !own.kernel_matched && !cut_short) {
    std::fprintf(stderr, "kernelcheck: no kernel that was launched matches '%s'\n",
                 settings.kernel.c_str());
    well_used = false;
  }
  std::fflush(nullptr);

  give_verdict(!findings.all.empty() ? Status::findings
               : !well_used          ? Status::bad_usage
                                     : cut_short.value_or(findings.doubts.empty() ? Status::clean
                                                                                  : Status::inconclusive));
}

void program_exits(int status) {
  end_run();
  if (status == 0 || run().status != Status::clean || run().journal.in_child() ||
      !run().coverage.results_may_be_wrong())
    return;
  std::fprintf(stderr,
               "checker: inconclusive: the program failed with status %d, and work that was left "
               "out may be the cause\n",
               status);
  give_verdict(Status::inconclusive);
}

void end_for_want_of_memory() {
  mode = Mode::checker;
  const std::size_t taken = run().context.records.bytes >> 20;
  run().context.shadows.drop_all();
  std::fflush(stdout);
  std::fprintf(stderr,
               "%s: out of memory: the checker's records take %zu MiB, and little more is free%s\n",
               run().running.launch_line.text().c_str(), taken,
               run().settings.quick ? "" : "; --quick needs far less");
  end_run(Status::out_of_room);
  std::_Exit(4);
}

}  // namespace checker
