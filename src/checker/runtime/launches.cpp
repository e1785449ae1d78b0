// Takes a launch from its kernel's stub, through the platform's limits, to its schedule.
#include <algorithm>
#include <cstring>
#include <sstream>
#include <string>

#include <hip/core/grid.hpp>
#include <kernelcheck/stubs.hpp>

#include "run.hpp"
#include "schedule.hpp"

namespace checker {
namespace {

thread_local kernelcheck::Configuration* configuration = nullptr;

void run_thread(const void* untyped) {
  const Call& call = *static_cast<const Call*>(untyped);
  mode = Mode::kernel;
  call.kernel.row->kernel->call(call.kernel.row->watched, call.arguments);
  mode = Mode::checker;
}

hipError_t refuse(const hip_cpu::Launch& launch, const char* reason, const char* remedy) {
  return hip_cpu::refuse(hipErrorInvalidDeviceFunction, launch, reason, remedy);
}

hipError_t refuse_as_no_kernel(const hip_cpu::Launch& launch) {
  return refuse(launch, "the function that it names is no kernel", "mark the function __global__");
}

hipError_t start(hip_cpu::Launch launch, const void* kernel, void* const* arguments) {
  const Program::Kernel* const found = run().program.kernel_at(kernel);
  if (found == nullptr) return refuse_as_no_kernel(launch);
  const Call call{*found, arguments};
  launch.kernel = found->row->stub;
  launch.run_thread = run_thread;
  launch.call = &call;
  launch.static_bytes = found->row->static_bytes;
  launch.most_threads = found->row->kernel->most_threads;
  if (found->row->watched != nullptr) return hip_cpu::run(launch);
  return refuse(launch, "its kernel does not exist on the device's side",
                "do not let a macro such as __CUDA_ARCH__ hide the kernel, or a template's launch");
}

void read_arguments(const Call& call) {
  Running& running = run().running;
  const kernelcheck::Kernel& kernel = *call.kernel.row->kernel;
  running.arguments.clear();
  running.argument_names.assign(kernel.parameter_count + 1, "");
  const char* name = kernel.parameter_names;
  for (std::size_t i = 0; i < kernel.parameter_count; ++i) {
    if (const char* const comma = std::strchr(name, ',')) {
      running.argument_names[i].assign(std::exchange(name, comma + 1), comma);
    }
    const auto [bytes, points_to_const] = kernel.parameters[i];
    for (std::size_t at = 0; at < bytes; at += sizeof(Address)) {
      Address value = 0;
      std::memcpy(&value, static_cast<char*>(call.arguments[i]) + at,
                  std::min(bytes - at, sizeof value));
      Region* const region = run().context.regions.around(value);
      const bool inside = region != nullptr && (!region->variable || region->span.holds(value));
      running.arguments.push_back({value, inside ? region : nullptr, i, points_to_const});
    }
  }
}

void begin_launch(const hip_cpu::Launch& launch) {
  Running& running = run().running;
  const Call& call = *static_cast<const Call*>(launch.call);
  running.launch = &launch;
  ++running.launch_number;
  running.launch_line = run().program.line_in(launch.file, launch.line);
  running.kernel = call.kernel.row->kernel->name;
  running.thread_count = static_cast<unsigned>(count_of(launch.block));
  running.block = 0;
  running.barrier_failed = run().spun = false;
  running.view_names = {};
  for (const kernelcheck::TextRow& view : call.kernel.unit->views) {
    running.view_names[view.number] = view.text;
  }
  read_arguments(call);
  run().dynamic_shared->usable.bytes = launch.shared_bytes;
  run().context.streams.enqueue(launch.stream);
  run().progress.launch_begins();

  kernelcheck::Tally& tally = run().tally;
  ++tally.launches;
  tally.blocks += running.blocks();
  tally.threads += running.blocks() * running.thread_count;
  tally.dynamic_bytes = std::max(tally.dynamic_bytes, launch.shared_bytes);
  tally.static_bytes = std::max(tally.static_bytes, launch.static_bytes);
}

}  // namespace

// It comes every few thousand steps of the watched threads.
void on_alarm() {
  Run& own = run();
  const Moment now = own.running.moment;
  if (now == own.stop_at) stop_in_debugger();
  own.alarm = own.stop_at > now ? std::min(own.stop_at, now + 0x4000) : now + 0x4000;
  if (now / 0x4000 % 64 == 0) {
    own.progress.update(own.running, !own.settings.quick);
    if (now / 0x4000 % 1024 == 0 && free_bytes() < std::size_t{128} << 20) end_for_want_of_memory();
  }
  if (!own.settings.quick) return;
  if (now > own.allowance.skim_from || own.context.records.bytes > std::size_t{160} << 20) {
    own.skim = now > own.allowance.skim_all_from ? Skim::everything : Skim::global_memory;
  }
  // Only a block that has had its share of watching is cut short.
  if (own.skim != Skim::nothing && seconds_on(CLOCK_MONOTONIC) > own.allowance.deadline) {
    own.block.abandon(hipErrorLaunchTimeOut);
  }
}

}  // namespace checker

namespace kernelcheck {

using namespace checker;

Configuration::Configuration(const char* file, int line, dim3 grid, dim3 block, std::size_t bytes,
                             hipStream_t stream)
    : launch{file, line, nullptr, grid, block, bytes, stream},
      outer(std::exchange(configuration, this)) {}

Configuration::~Configuration() {
  configuration = outer;
  if (!taken && std::uncaught_exceptions() == 0) refuse_as_no_kernel(launch);
}

void launch_with(const Kernel& kernel, void* const* arguments) {
  if (configuration != nullptr && !std::exchange(configuration->taken, true)) {
    start(configuration->launch, &kernel, arguments);
    return;
  }
  const FromHost from_host;
  Context& context = run().context;
  context.report({context.sites.line(context.sites.caller(context.host_site())),
                  "kernel called without a launch",
                  {std::string(kernel.name) + " is called as a plain function"},
                  "launch it from the host, with <<<grid, block>>>"});
  std::exit(1);
}

}  // namespace kernelcheck

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                           std::size_t bytes, hipStream_t stream, const char* file, int line) {
  return checker::start({file, line, nullptr, grid, block, bytes, stream}, kernel, arguments);
}

namespace hip_cpu::observer {

using namespace checker;
using checker::run;

std::size_t static_shared_bytes(const void* kernel) {
  const Program::Kernel* const found = run().program.kernel_at(kernel);
  return found != nullptr ? found->row->static_bytes : 0;
}

void launch_refused(const Launch& launch, const std::string& reason, const std::string& remedy) {
  const FromHost from_host;
  const Program::Kernel* const found = run().program.kernel_at(launch.kernel);
  checker::Context& context = run().context;
  context.in_doubt = the<Effects>().host_saw_stale;
  context.report({run().program.line_in(launch.file, launch.line),
                  "launch refused",
                  {reason, shape_of(launch, found != nullptr ? found->row->kernel->name : "it")},
                  remedy});
  context.in_doubt = false;
  work_failed();
}

int run_blocks(const Launch& launch) try {
  const FromHost from_host;
  give_thread_a_signal_stack();
  begin_launch(launch);
  if (run().settings.gdb) scout([&] { Schedule(launch).run_launch(); });
  const hipError_t status = Schedule(launch).run_launch();
  if (status != hipSuccess) work_failed();
  run().progress.launch_ends();
  run().context.in_doubt = false;
  run().running.launch = nullptr;
  run().running.thread = nullptr;
  return status;
} catch (const std::bad_alloc&) {
  end_for_want_of_memory();
}

}  // namespace hip_cpu::observer
