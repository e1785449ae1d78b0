// A site is an instruction together with the calls that led to it. Sites resolve to source lines.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "binutils.hpp"

namespace checker {

using Address = std::uintptr_t;
using Site = std::uint32_t;

struct Line {
  std::string file;
  int number;

  [[nodiscard]] std::string text() const { return file + ":" + std::to_string(number); }
  bool operator<(const Line& other) const {
    return std::tie(file, number) < std::tie(other.file, other.number);
  }
};

// Relative to where the user ran the command.
inline Line line_in(std::string file, int number) {
  const char* const directory = std::getenv("PWD");
  const std::string prefix = std::string(directory != nullptr ? directory : ".") + "/";
  if (file.rfind(prefix, 0) == 0) file.erase(0, prefix.size());
  return {file, number};
}

class Sites {
 public:
  static constexpr Site root = 0;

  Site enter(Site caller, const void* return_address) {
    const auto address = reinterpret_cast<Address>(return_address) - 1;  // Inside the call.
    const auto [found, is_new] =
        known_.try_emplace(Address{caller} << 40 ^ address, static_cast<Site>(sites_.size()));
    if (is_new) sites_.push_back({caller, address});
    return found->second;
  }

  [[nodiscard]] Site caller(Site site) const { return sites_[site].caller; }

  // The innermost line that is the user's: not in std::swap, say, nor in __syncthreads.
  Line line(Site site) {
    resolve();
    const auto foreign = [this](Site candidate) {
      const std::string& file = lines_[candidate].file;
      return file.find("/include/c++/") != std::string::npos ||
             file.find("/hip/detail/") != std::string::npos;
    };
    while (foreign(site) && caller(site) != root) site = caller(site);
    return lines_[site];
  }

 private:
  void resolve() {
    constexpr std::size_t batch = 8192;  // Keeps the command within the shell's limit.
    while (lines_.size() < sites_.size()) {
      std::string addresses;
      for (std::size_t i = lines_.size(); i < sites_.size() && i < lines_.size() + batch; ++i) {
        char hex[24];
        std::snprintf(hex, sizeof hex, " %zx", sites_[i].address);
        addresses += hex;
      }
      for (const std::string& answer : ask("addr2line -e", addresses)) {
        const std::size_t colon = answer.rfind(':');
        lines_.push_back(line_in(answer.substr(0, colon), std::atoi(&answer[colon + 1])));
      }
    }
  }

  struct Call {
    Site caller;
    Address address;
  };
  std::vector<Call> sites_{{root, 0}};
  std::vector<Line> lines_;
  std::unordered_map<Address, Site> known_;
};

}  // namespace checker
