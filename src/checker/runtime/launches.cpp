// Takes a launch from its kernel's stub, through the platform's limits, to its schedule.
#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include <hip/core/grid.hpp>

#include "run.hpp"
#include "schedule.hpp"

namespace checker {
namespace {

// Each lives while its launch's arguments are evaluated, and the kernel's stub takes it.
struct Configuration {
  hip_cpu::Launch launch;
  bool taken = false;
};
// Never destroyed: a static object's destructor may still launch.
thread_local auto& configurations = *new std::vector<Configuration>;

const Kernel* kernel_at(const void* stub) {
  const auto found = run().kernels.find(stub);
  return found != run().kernels.end() ? found->second : nullptr;
}

void run_thread(const void* untyped) {
  const Call& call = *static_cast<const Call*>(untyped);
  mode = Mode::kernel;
  call.kernel.watched(call.arguments);
  mode = Mode::checker;
}

hipError_t refuse(const hip_cpu::Launch& launch, const char* reason, const char* remedy) {
  return hip_cpu::refuse(hipErrorInvalidDeviceFunction, launch, reason, remedy);
}

hipError_t refuse_as_no_kernel(const hip_cpu::Launch& launch) {
  return refuse(launch, "the function that it names is no kernel", "mark the function __global__");
}

hipError_t start(hip_cpu::Launch launch, void* const* arguments) {
  if (run().kernels.count(launch.kernel) == 0) return refuse_as_no_kernel(launch);
  const Kernel* const kernel = kernel_at(launch.kernel);
  if (kernel == nullptr) {
    return refuse(
        launch, "its kernel does not exist on the device's side",
        "do not let a macro such as __CUDA_ARCH__ hide the kernel, or a template's launch");
  }
  const Call call{*kernel, arguments};
  launch.run_thread = run_thread;
  launch.call = &call;
  launch.static_bytes = kernel->static_bytes;
  launch.most_threads = kernel->most_threads;
  return hip_cpu::run(launch);
}

void read_arguments(const Call& call) {
  Running& running = run().running;
  running.arguments.clear();
  running.parameters = call.kernel.parameters;
  for (std::size_t i = 0; i < call.kernel.parameter_count; ++i) {
    const std::size_t bytes = running.parameters[i].bytes;
    for (std::size_t at = 0; at < bytes; at += sizeof(Address)) {
      Address value = 0;
      std::memcpy(&value, static_cast<char*>(call.arguments[i]) + at,
                  std::min(bytes - at, sizeof value));
      Region* const region = run().context.regions.around(value);
      const bool inside = region != nullptr && (!region->variable || region->span.holds(value));
      running.arguments.push_back({value, inside ? region : nullptr, i});
    }
  }
}

void begin_launch(const hip_cpu::Launch& launch) {
  Running& running = run().running;
  const Call& call = *static_cast<const Call*>(launch.call);
  running.launch = &launch;
  ++running.launch_number;
  running.launch_line = run().context.sites.line(run().context.host_site());
  running.kernel = call.kernel.name;
  running.thread_count = static_cast<unsigned>(count_of(launch.block));
  running.block = 0;
  running.only_barriers = call.kernel.only_barriers != 0;
  running.hands_off = call.kernel.hands_off != 0;
  running.barrier_failed = false;
  running.view_names.clear();
  for (std::size_t i = 0; i < call.kernel.extern_array_count; ++i) {
    Object& array = run().context.objects.shared(*call.kernel.extern_arrays[i]);
    array.view = i % most_views;
    running.view_names.push_back(array.name);
  }
  read_arguments(call);
  run().dynamic_shared->usable.bytes = launch.shared_bytes;
  run().context.streams.enqueue(launch.stream);
  run().progress.launch_begins();
  std::uint64_t& most_blocks = run().most_blocks[&call.kernel];
  most_blocks = std::max(most_blocks, running.blocks());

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
  if (++own.alarms % 64 == 0) {
    own.progress.update(own.running, !own.settings.quick);
    if (own.alarms % 1024 == 0 && free_bytes() < std::size_t{128} << 20) end_for_want_of_memory();
  }
  if (now >= own.allowance.ends_at) own.block.abandon(hipErrorLaunchTimeOut);
  if (!own.settings.quick || own.skim == Skim::everything) return;
  if (now > own.allowance.skim_from || own.context.records.bytes > std::size_t{160} << 20) {
    own.skim = now > own.allowance.skim_all_from ? Skim::everything : Skim::global_memory;
  }
}

// Clang turns <<<...>>> into the first of these, and a kernel's stub calls the next two.
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t bytes, hipStream_t stream) {
  const InMode busy;
  configurations.push_back({{nullptr, grid, block, bytes, stream}});
  return 0;
}

unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* bytes,
                                    hipStream_t* stream) {
  if (configurations.empty() || std::exchange(configurations.back().taken, true)) {
    const FromHost from_host;
    Context& context = run().context;
    context.report({context.sites.line(context.host_site()),
                    Kind::not_launched,
                    {std::string("a pointer to a kernel is called as a plain function")},
                    "launch it from the host, with <<<grid, block>>>"});
    std::exit(1);
  }
  const hip_cpu::Launch& launch = configurations.back().launch;
  std::tie(*grid, *block, *bytes, *stream) =
      std::tie(launch.grid, launch.block, launch.shared_bytes, launch.stream);
  return 0;
}

hipError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                            std::size_t bytes, hipStream_t stream) {
  return start({kernel, grid, block, bytes, stream}, arguments);
}

void kernelcheck_launch_ends() {
  const Configuration last = configurations.back();
  configurations.pop_back();
  if (!last.taken) refuse_as_no_kernel(last.launch);
}

}  // extern "C"

}  // namespace checker

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                           std::size_t bytes, hipStream_t stream) {
  return checker::start({kernel, grid, block, bytes, stream}, arguments);
}

hipError_t hipLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                      std::size_t bytes, hipStream_t stream) {
  return checker::start({kernel, grid, block, bytes, stream, true}, arguments);
}

namespace hip_cpu::observer {

using namespace checker;
using checker::run;

std::size_t static_shared_bytes(const void* kernel) {
  const Kernel* const found = kernel_at(kernel);
  return found != nullptr ? found->static_bytes : 0;
}

void launch_refused(const Launch& launch, const std::string& reason, const std::string& remedy) {
  const FromHost from_host;
  const Kernel* const found = kernel_at(launch.kernel);
  checker::Context& context = run().context;
  context.in_doubt = the<Effects>().host_saw_stale;
  context.report({context.sites.line(context.host_site()),
                  Kind::launch_refused,
                  {reason, shape_of(launch, found != nullptr ? found->name : "it")},
                  remedy});
  context.in_doubt = false;
  work_failed();
}

int run_blocks(const Launch& launch) try {
  const FromHost from_host;
  give_thread_a_signal_stack();
  begin_launch(launch);
  if (run().settings.gdb) scout([&] { Schedule().run_launch(); });
  const hipError_t status = Schedule().run_launch();
  if (status != hipSuccess) work_failed();
  run().progress.launch_ends();
  run().context.doubtful_sites.clear();
  run().running.launch = nullptr;
  run().running.thread = nullptr;
  return status;
} catch (const std::bad_alloc&) {
  end_for_want_of_memory();
}

}  // namespace hip_cpu::observer
