// Carries findings from the processes that a program starts, as in a death test, to the program.
#pragma once

#include <unistd.h>

#include <string>
#include <utility>
#include <vector>

#include "../model/findings.hpp"

namespace checker {

class Journal {
 public:
  Journal();
  explicit Journal(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] bool in_child() const { return getpid() != owner_; }

  void add(const Finding& finding) const;
  [[nodiscard]] std::vector<Finding> read() const;

 private:
  pid_t owner_ = 0;
  std::string path_;
};

}  // namespace checker
