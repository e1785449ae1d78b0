// For --gdb. Many findings are only certain long after they happen, when their thread has gone on.
// So a copy of the process runs each launch first, and says at which moment to stop.
#include <dlfcn.h>
#include <execinfo.h>

#include <array>
#include <cstdio>
#include <fstream>

#include "../report/summary.hpp"
#include "run.hpp"

// The driver has gdb break at this function, and go up by so many frames.
extern "C" {
int kernelcheck_depth = 0;
[[gnu::noinline]] void kernelcheck_found() {
  asm volatile("");
}
}

namespace checker {
namespace {

// Those of the checker's library, and then those of the headers that the user's line has called.
[[gnu::always_inline]] inline int frames_above_the_users() {
  std::array<void*, 64> frames{};
  const int count = backtrace(frames.data(), frames.size());
  const auto module_of = [](const void* code) {
    Dl_info found{};
    dladdr(code, &found);
    return found.dli_fbase;
  };
  int depth = 0;
  while (depth < count && module_of(frames[depth]) == module_of(frames[0])) ++depth;
  const Sites& sites = run().context.sites;
  for (Site site = run().context.host_site(); site != Sites::root && sites.place(site).foreign != 0;
       site = sites.caller(site)) {
    depth += sites.is_loop(site) ? 0 : 1;
  }
  return depth;
}

}  // namespace

void scout(const std::function<void()>& launch) {
  if (run().stopped) return;
  Clone clone;
  if (clone.is_running_this()) launch(), Clone::end();
  const std::vector<Finding> found = clone.wait_for_findings();
  if (found.empty() || found[0].moment == 0) return;
  run().stop_at = found[0].moment;
  run().stop_for = text_of(found[0]);
  run().alarm = 0;
}

void stop_in_debugger() {
  if (std::exchange(run().stopped, true)) return;
  std::fputs(run().stop_for.c_str(), stderr);
  kernelcheck_depth = 1 + frames_above_the_users();
  if (!run().settings.runs_alone())
    std::ofstream(run().settings.verdict)
        << static_cast<int>(Status::findings);  // gdb may end it here.
  kernelcheck_found();
  asm volatile("");  // This frame must still be there.
}

}  // namespace checker
