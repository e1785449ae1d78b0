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
  if (run().is_cuda) spell_as_cuda(finding.remedy);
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
  if (const int count = run().settings.multiprocessors)
    run().context.model.multiprocessor.count = count;
  warpSize = static_cast<int>(model.lanes);
}

struct Lifetime {
  Lifetime() {
    const InMode busy;
    new (run_storage) Run;
    if (!run().settings.arch.empty()) choose_model(*hip_cpu::model_named(run().settings.arch));
    // However kernelcheck ends, the program ends with it.
    if (!run().settings.runs_alone() && !run().journal.in_child()) prctl(PR_SET_PDEATHSIG, SIGKILL);
    catch_signals();
    on_exit([](int status, void* /*unused*/) { program_exits(status); }, nullptr);
  }
  ~Lifetime() { end_run(); }  // NOLINT(bugprone-exception-escape): the process ends anyway.
} const lifetime;

}  // namespace

Run::Run() {
  context.sites.directory = working_folder();
  context.findings.on_new = announce;
  context.records.on_growth = look_at_memory;
  context.abandon = [this](hipError_t error) {
    look_for_cause();
    block.abandon(error);
  };
  context.yield = [this] {
    block.yield();
    if (++running.moment >= alarm) on_alarm();
  };
  context.host_site = [this] {
    if (hip_cpu::Block::running == &block) return running.site;
    return kernelcheck_host_place == nullptr
               ? Sites::root
               : context.sites.enter(Sites::root, kernelcheck_host_place);
  };
  const Span room{address_of(kernelcheck_dynamic_shared), sizeof kernelcheck_dynamic_shared};
  const Span usable{room.start + dynamic_shared_bytes, dynamic_shared_bytes};
  dynamic_shared = &context.regions.add(
      {Region::Kind::dynamic_shared, usable, "dynamic shared memory", true}, room);
  dynamic_shared->tag = context.objects.add({dynamic_shared, slot_bytes});
}

extern "C" {

alignas(4096) char kernelcheck_dynamic_shared[3 * dynamic_shared_bytes];

void kernelcheck_add_file(const char* arch, std::uint32_t is_cuda) {
  const FromHost from_host;
  run().is_cuda |= is_cuda != 0;
  if (*arch != '\0') choose_model(*hip_cpu::model_named(arch));
}

// Several files may have one template's stub, and not all of them its kernel.
void kernelcheck_add_kernel(const void* stub, const Kernel* kernel) {
  const FromHost from_host;
  if (run().kernels[stub] == nullptr) run().kernels[stub] = kernel;
}

Tag kernelcheck_add_variable(void* start, std::size_t bytes, std::size_t alignment,
                             const char* name, const char* type, Space space) {
  const FromHost from_host;
  Context& context = run().context;
  if (space == Space::extern_shared) {
    constexpr std::size_t promised_by_gpus = 16;
    return context.objects.add(
        {run().dynamic_shared, std::max(alignment, promised_by_gpus), name, type});
  }
  const Span span{address_of(start), bytes};
  if (const Region* const known = context.regions.around(span.start))
    return known->tag;  // Another file has it too.
  using Kind = Region::Kind;
  constexpr Kind kinds[] = {
      {}, Kind::static_shared, Kind::device, Kind::constant, Kind::host_visible};
  constexpr const char* nouns[] = {"", "static shared", "__device__ variable",
                                   "__constant__ variable", "__managed__ variable"};
  const auto number = static_cast<std::size_t>(space);
  const std::string called =
      *name != '\0' ? nouns[number] + (" '" + std::string(name) + "'") : "a constant";
  Region& region = context.regions.add_crowded({kinds[number], span, called, true});
  region.written = !region.shared();
  if (space == Space::managed) hip_cpu::adopt(start, bytes, hip_cpu::Memory::managed);
  return region.tag = context.objects.add({&region, alignment, name, type});
}

void kernelcheck_add_note(const char* file, std::uint32_t line, const char* text) {
  const FromHost from_host;
  run().context.findings.notes.insert({run().context.sites.line_in(file, line), text});
}

void kernelcheck_add_allowance(const char* file, std::uint32_t line, const char* words) {
  const FromHost from_host;
  run().context.findings.allow(run().context.sites.line_in(file, line), words);
}

}  // extern "C"

}  // namespace checker
