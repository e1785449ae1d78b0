#include "journal.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <fstream>

#include "../report/json.hpp"

namespace checker {

Journal::Journal() {
  constexpr const char* variable = "KERNELCHECK_JOURNAL";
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

void Journal::add(const Finding& finding) const {
  Json details = Json::array();
  for (const auto& [line, text] : finding.details)
    details.push_back({line.file, line.number, text});
  const Json entry = {finding.line.file, finding.line.number, finding.kind,   details,
                      finding.remedy,    finding.subject,     finding.moment, finding.stops_launch};
  std::ofstream(path_, std::ios::app) << text_of(entry, -1);
}

std::vector<Finding> Journal::read() const {
  std::vector<Finding> all;
  std::ifstream file(path_);
  for (std::string text; std::getline(file, text);) {
    const Json entry = Json::parse(text);
    Finding& one = all.emplace_back(
        Finding{{entry[0], entry[1]}, entry[2], {}, entry[4], entry[6], entry[5], entry[7]});
    for (const Json& detail : entry[3])
      one.details.emplace_back(Line{detail[0], detail[1]}, detail[2]);
  }
  return all;
}

}  // namespace checker
