// The options of a run, from KERNELCHECK_OPTIONS. kernelcheck passes its own on in the same way.
#pragma once

#include <regex.h>

#include <optional>
#include <string>

namespace checker {

struct Settings {
  std::string arch, json, sarif, picture, kernel;
  std::string
      verdict;  // The file in which kernelcheck wants it. Empty in a program that runs alone.
  std::string directory;
  double timeout = 0;
  bool banks = false, counts = true, quick = false, leaks = false, gdb = false;
  std::optional<regex_t> kernel_pattern;

  [[nodiscard]] bool runs_alone() const { return verdict.empty(); }
  [[nodiscard]] bool samples() const { return quick || !kernel.empty(); }
  [[nodiscard]] bool watches(const char* kernel_name) const;
};

// It ends the program, with status 2, if they are bad.
Settings read_settings();

}  // namespace checker
