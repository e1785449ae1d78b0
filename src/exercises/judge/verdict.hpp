// How the verdict reaches verdict.sh. The answer runs in this process, and may print anything or
// exit in any way. So the verdict goes to a file, and a pass is a password that only the judge has.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "budget.hpp"

namespace judge {

class Messenger {
 public:
  // With no file named, a person has started the program, and the verdict is printed.
  Messenger() {
    const char* const path = std::getenv("JUDGE_VERDICT");
    if (path == nullptr) return;
    file_ = std::fopen(path, "w");
    if (file_ == nullptr || read(STDIN_FILENO, password_, sizeof password_ - 1) <= 0) std::abort();
  }

  void send(const char* verdict) const {
    std::fprintf(file_, "%s\n", verdict);
    std::fflush(file_);
  }
  void send_pass() const {
    std::fprintf(file_, "%s\n%s", password_, last_costs);
    std::fflush(file_);
  }

 private:
  std::FILE* file_ = stdout;
  char password_[64] = "every input passed";
};

// Made before any of the answer's own variables.
static const Messenger messenger __attribute__((init_priority(101)));

[[noreturn]] inline void not_yet(const char* reason) {
  if (std::strstr(reason, "budget") == nullptr) picture_this_input();  // A breach chose its own.
  messenger.send(reason);
  std::exit(1);
}

}  // namespace judge
