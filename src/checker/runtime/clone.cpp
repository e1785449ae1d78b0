#include "clone.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "run.hpp"

namespace checker {

Clone::Clone() : file_(memfd_create("findings", MFD_CLOEXEC)), process_(file_ < 0 ? -1 : fork()) {
  if (process_ < 0) end_for_want_of_memory();
  if (process_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, output);
  new (&run().turn) std::recursive_mutex;  // Its owner is a thread of the other process.
  run().context.findings.on_new = [journal = Journal(path())](const Finding& finding) {
    journal.add(finding);
  };
}

Clone::~Clone() {
  if (process_ == 0) return;
  if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(process_, nullptr, 0);
  close(file_);
}

void Clone::end() {
  _exit(0);
}

std::vector<Finding> Clone::wait_for_findings() {
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = -1;
  if (status != 0) end_for_want_of_memory();
  return Journal(path()).read();
}

}  // namespace checker
