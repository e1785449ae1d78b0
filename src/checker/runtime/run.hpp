// The one object that owns the state of a run.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <unordered_map>
#include <vector>

#include <hip/core/block.hpp>
#include <kernelcheck/tally.hpp>

#include "../analyses/all.hpp"
#include "../report/outcome.hpp"
#include "../report/progress.hpp"
#include "budget.hpp"
#include "hooks.hpp"
#include "journal.hpp"
#include "memory.hpp"
#include "mode.hpp"
#include "orders.hpp"
#include "settings.hpp"

namespace checker {

// How much of a block that is too long for --quick is checked for its bounds only.
enum class Skim : unsigned char { nothing, global_memory, everything };

// The exit statuses. With `clean`, the program's own decides.
enum class Status {
  clean,
  findings,
  bad_usage,
  failed,
  out_of_room,
  inconclusive,
  interrupted = 130
};

// What a launch passes to each of its threads.
struct Call {
  const Kernel& kernel;
  void* const* arguments;
};

// When a block is first skimmed, and when it is cut short.
struct Allowance {
  Moment skim_from = ~Moment{0}, skim_all_from = ~Moment{0}, ends_at = ~Moment{0};
};

// In environment.cpp. The first ends the program, with status 2, if the options are bad.
Settings read_settings();
std::string working_folder();
bool is_wanted(const char* kernel);

struct Run {
  Run();

  Context context;
  Running& running = context.running;
  Moment alarm = 0;  // When on_alarm() is next due.
  Skim skim = Skim::nothing;
  Region* dynamic_shared = nullptr;
  std::array<Mode, hip_cpu::most_threads> paused_in{};
  Analyses analyses{context};

  Settings settings = read_settings();
  std::unordered_map<const void*, const Kernel*> kernels;  // By their stubs.
  Heap heap;
  Journal journal;
  Progress progress;
  hip_cpu::Block block{true};
  std::vector<std::unique_ptr<hip_cpu::Block>> workers_blocks;

  Allowance allowance;
  Budget budget;
  Orders orders;
  std::vector<Finding> causes;  // Races that may have led to the fault that stopped this launch.
  Coverage coverage;
  std::uint64_t alarms = 0, pauses = 0, blocks_watched = 0;
  std::unordered_map<const Kernel*, std::uint64_t>
      most_blocks;  // Of each kernel that was launched.

  Moment stop_at = 0;  // For the debugger, with the finding that happens then.
  std::string stop_for;
  Status status = Status::clean;
  bool stopped = false, ended = false, model_chosen = false, is_cuda = false,
       kernel_matched = false;
  std::size_t records_at_last_look = 0;

  kernelcheck::Tally tally{};
  std::vector<kernelcheck::Count> tally_counts;
  CountsByLine tally_lines;
  std::size_t findings_tallied = 0;

  // So that a copy can be held to the size of its host buffer too.
  std::unordered_map<const void*, std::size_t> host_allocations;

  std::recursive_mutex turn;  // Host threads take turns. A launch holds it to its end.
  std::mutex workers_turn;
};

// It is made before the program's own objects, and never destroyed: exit() may run on its stacks.
alignas(Run) [[gnu::visibility("hidden")]] inline char run_storage[sizeof(Run)];

inline Run& run() {
  return *std::launder(reinterpret_cast<Run*>(run_storage));
}

template <typename Event>
[[gnu::always_inline]] inline void tell_all(Event event) {
  run().analyses.tell(event);
}

template <typename One>
One& the() {
  return run().analyses.the<One>();
}

struct FromHost : InMode {
  std::lock_guard<std::recursive_mutex> lock{run().turn};
};

inline Access locate(Site site, Address address, std::size_t bytes, Form form) {
  return {form, site, address, bytes, run().context.regions.around(address)};
}

inline bool is_usable(const Access& access) {
  return access.region != nullptr && access.region->usable.holds(access.address, access.bytes);
}

inline constexpr const char* stack_overflow =
    "overflows its stack, by recursion or with a huge local array";

// In launches.cpp.
void on_alarm();
// In blocks.cpp.
[[noreturn]] void report_crash(Site site, const std::string& what);
// In orders.cpp.
void look_for_cause();
// In calls.cpp.
void* allocate_in_kernel(std::size_t bytes);
void release_in_kernel(void* start);
void work_failed();
// In ending.cpp. `cut_short` is the verdict on a program that was not allowed to finish.
void end_run(std::optional<Status> cut_short = {});
void program_exits(int status);
[[noreturn]] void end_for_want_of_memory();
// In signals.cpp.
void catch_signals();
void give_thread_a_signal_stack();
// In debugger.cpp.
void scout(const std::function<void()>& launch);
void stop_in_debugger();

}  // namespace checker
