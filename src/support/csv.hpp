#pragma once

#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

#include "command_line.hpp"

// The file that --csv names. Without that option, rows go nowhere.
class Csv {
 public:
  Csv(const CommandLine& command_line, const char* header) {
    if (!command_line.has("csv")) return;
    path_ = command_line.options.at("csv");
    file_.open(path_);
    if (!file_) fail();
    add(header);
  }

  template <typename First, typename... Rest>
  void add(const First& first, const Rest&... rest) {
    if (!file_.is_open()) return;
    file_ << first;
    ((file_ << ',' << rest), ...);
    if (!(file_ << '\n' << std::flush)) fail();
  }

 private:
  void fail() const {
    throw std::runtime_error("cannot write '" + path_ + "': " + std::strerror(errno));
  }

  std::string path_;
  std::ofstream file_;
};
