// The options of a run. kernelcheck reads them from its arguments, and a program from
// KERNELCHECK_OPTIONS.
#pragma once

#include <getopt.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace checker {

struct Settings {
  std::string arch, json, sarif, picture, replay, kernel;
  std::string
      verdict;  // The file in which kernelcheck wants it. Empty in a program that runs alone.
  double timeout = 0;
  int multiprocessors = 0;  // Unless the model has its own.
  bool banks = false, counts = true, quick = false, leaks = false, gdb = false;

  [[nodiscard]] bool runs_alone() const { return verdict.empty(); }
  [[nodiscard]] bool samples() const { return quick || !kernel.empty(); }
};

inline constexpr option run_options[] = {{"arch", required_argument, nullptr, 'a'},
                                         {"json", required_argument, nullptr, 'j'},
                                         {"sarif", required_argument, nullptr, 's'},
                                         {"picture", required_argument, nullptr, 'p'},
                                         {"kernel", required_argument, nullptr, 'k'},
                                         {"verdict", required_argument, nullptr, 'v'},
                                         {"timeout", required_argument, nullptr, 't'},
                                         {"banks", no_argument, nullptr, 'b'},
                                         {"quick", no_argument, nullptr, 'q'},
                                         {"leaks", no_argument, nullptr, 'l'},
                                         {"gdb", no_argument, nullptr, 'g'},
                                         {"no-counts", no_argument, nullptr, 'n'},
                                         {"replay", required_argument, nullptr, 'r'},
                                         {"multiprocessors", required_argument, nullptr, 'm'},
                                         {}};

inline std::string output_named(const std::string& path) {
  const std::size_t slash = path.rfind('/'), dot = path.rfind('.');
  const std::string folder = slash == std::string::npos ? "." : path.substr(0, slash + 1);
  struct stat file {};
  const bool exists = stat(path.c_str(), &file) == 0;
  if (S_ISDIR(file.st_mode) || access((exists ? path : folder).c_str(), W_OK) != 0) {
    throw std::runtime_error("cannot write '" + path + "'");
  }
  for (const char* ending : {".cu", ".cuh", ".hip", ".c", ".cc", ".cpp", ".h", ".hpp"}) {
    if (dot != std::string::npos && path.substr(dot) == ending) {
      throw std::runtime_error("'" + path + "' is a source file, not an output");
    }
  }
  return path;
}

inline double seconds_in(const std::string& text) {
  char* rest = nullptr;
  const double seconds = std::strtod(text.c_str(), &rest);
  if (*rest == '\0' && seconds > 0 && seconds < 1e9) return seconds;
  throw std::runtime_error("--timeout takes a positive number of seconds, not '" + text + "'");
}

inline int count_in(const std::string& text) {
  char* rest = nullptr;
  const long count = std::strtol(text.c_str(), &rest, 10);
  if (*rest == '\0' && count > 0 && count <= 1024) return static_cast<int>(count);
  throw std::runtime_error("--multiprocessors takes a number from 1 to 1024, not '" + text + "'");
}

// It throws if they are bad.
inline Settings settings_from(std::vector<std::string> words) {
  words.insert(words.begin(), "kernelcheck");
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  const int count = static_cast<int>(arguments.size());
  Settings settings;
  for (optind = 1; optind < count;) {
    const std::string word = words[optind];
    const int letter = getopt_long(count, arguments.data(), "+:", run_options, nullptr);
    const std::string value = optarg != nullptr ? optarg : "";
    if (letter == ':' || (optarg != nullptr && value.empty())) {
      throw std::runtime_error(word.substr(0, word.find('=')) + " needs a value");
    }
    switch (letter) {  // clang-format off
      case 'a': settings.arch = value; break;
      case 'j': settings.json = output_named(value); break;
      case 's': settings.sarif = output_named(value); break;
      case 'p': settings.picture = output_named(value); break;
      case 'r': settings.replay = output_named(value); break;
      case 'm': settings.multiprocessors = count_in(value); break;
      case 'k': settings.kernel = value; break;
      case 'v': settings.verdict = value; break;
      case 't': settings.timeout = seconds_in(value); break;
      case 'b': settings.banks = true; break;
      case 'q': settings.quick = true; break;
      case 'l': settings.leaks = true; break;
      case 'g': settings.gdb = true; break;
      case 'n': settings.counts = false; break;
      default: throw std::runtime_error("unknown option '" + word + "'");
    }  // clang-format on
  }
  return settings;
}

}  // namespace checker
