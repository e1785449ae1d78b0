// Carries findings from the processes that a program starts, as in a death test, to the program.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <string>
#include <vector>

#include "../model/findings.hpp"

namespace checker {

class Journal {
 public:
  Journal() {
    const char* const inherited = std::getenv(variable);
    if (inherited != nullptr && access(inherited, W_OK) == 0) {
      path_ = inherited;
      return;
    }
    owner_ = getpid();
    path_ = "/proc/" + std::to_string(owner_) + "/fd/" +
            std::to_string(memfd_create("findings", MFD_CLOEXEC));
    setenv(variable, path_.c_str(), 1);
  }

  [[nodiscard]] bool in_child() const { return getpid() != owner_; }

  void add(const Finding& finding) const {
    std::ofstream file(path_, std::ios::app);
    file << std::quoted(finding.line.file) << finding.line.number << std::quoted(finding.kind)
         << std::quoted(finding.remedy) << finding.details.size();
    for (const auto& [line, text] : finding.details) {
      file << std::quoted(line.file) << line.number << std::quoted(text);
    }
  }

  [[nodiscard]] std::vector<Finding> read() const {
    std::vector<Finding> all;
    std::ifstream file(path_);
    std::size_t details = 0;
    for (Finding one; file >> std::quoted(one.line.file) >> one.line.number >>
                      std::quoted(one.kind) >> std::quoted(one.remedy) >> details;) {
      one.details.assign(details, std::string());
      for (auto& [line, text] : one.details) {
        file >> std::quoted(line.file) >> line.number >> std::quoted(text);
      }
      all.push_back(one);
    }
    return all;
  }

 private:
  static constexpr const char* variable = "KERNELCHECK_JOURNAL";

  pid_t owner_ = 0;
  std::string path_;
};

}  // namespace checker
