// Asks binutils about the running program.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace checker {

// `tool` ends in the option that takes the program's path.
inline std::vector<std::string> ask(const std::string& tool, const std::string& arguments = "") {
  const std::string command = tool + " /proc/" + std::to_string(getpid()) + "/exe" + arguments;
  std::vector<std::string> lines(1);
  FILE* const pipe = popen(command.c_str(), "r");
  for (int c = 0; pipe != nullptr && (c = std::fgetc(pipe)) != EOF;) {
    if (c == '\n') {
      lines.emplace_back();
    } else {
      lines.back() += static_cast<char>(c);
    }
  }
  if (pipe == nullptr || pclose(pipe) != 0) {
    std::fprintf(stderr, "error: the checker could not run %s\n", tool.c_str());
    std::_Exit(1);
  }
  lines.pop_back();
  return lines;
}

}  // namespace checker
