// A copy of the process, which tries something out. Only its findings come back.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "../model/findings.hpp"

namespace checker {

class Clone {
 public:
  Clone();  // It returns in both processes.
  Clone(const Clone&) = delete;
  Clone& operator=(const Clone&) = delete;
  ~Clone();

  [[nodiscard]] bool is_running_this() const { return process_ == 0; }
  [[noreturn]] static void end();

  std::vector<Finding> wait_for_findings();

 private:
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(file_); }

  int file_;
  pid_t process_;
};

}  // namespace checker
