// Prints findings as a compiler prints errors, each cause once.
#pragma once

#include <cstdio>
#include <initializer_list>
#include <set>
#include <string>

#include <hip/detail/language.hpp>

#include "sites.hpp"

namespace checker {

inline std::string coordinates(unsigned x, unsigned y, unsigned z) {
  return "(" + std::to_string(x) + ", " + std::to_string(y) + ", " + std::to_string(z) + ")";
}

inline std::string thread_name(unsigned thread) {
  return "thread " + coordinates(thread % blockDim.x, thread / blockDim.x % blockDim.y,
                                 thread / blockDim.x / blockDim.y);
}

inline std::string block_and_thread(unsigned thread) {
  return "block " + coordinates(blockIdx.x, blockIdx.y, blockIdx.z) + ", " + thread_name(thread);
}

class Findings {
 public:
  // Whether this is the first finding of its kind at that line.
  bool is_new(const std::string& kind, const Line& line) {
    return seen_.insert(kind + line.text()).second;
  }

  void report(const Line& line, const std::string& kind, std::initializer_list<std::string> details,
              const std::string& remedy) {
    if (!is_new(kind, line)) return;
    ++count_;
    std::fflush(stdout);
    std::fprintf(stderr, "%s: error: %s\n", line.text().c_str(), kind.c_str());
    for (const std::string& detail : details) std::fprintf(stderr, "  %s\n", detail.c_str());
    std::fprintf(stderr, "  remedy: %s\n", remedy.c_str());
  }

  [[nodiscard]] int count() const { return count_; }

 private:
  std::set<std::string> seen_;
  int count_ = 0;
};

}  // namespace checker
