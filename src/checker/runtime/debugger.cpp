// For --gdb. Many findings are only certain long after they happen, when their thread has gone on.
// So a copy of the process runs each launch first, and says at which moment to stop.
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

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
  std::array<int, 2> ends{};
  if (run().stopped || pipe(ends.data()) != 0) return;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    run().context.findings.on_new = [&](const Finding& finding) {
      dprintf(ends[1], "%zu %s", std::size_t{finding.moment}, text_of(finding).c_str());
      _exit(0);
    };
    launch();
    _exit(0);
  }
  close(ends[1]);
  std::array<char, 4096> answer{};
  char* text = answer.data();
  if (read(ends[0], text, answer.size() - 1) > 0) {
    run().stop_at = std::strtoull(text, &text, 10);
    run().stop_for = run().stop_at != 0 ? text + 1 : "";
    run().alarm = 0;
  }
  close(ends[0]);
  waitpid(child, nullptr, 0);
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
