// A site is an instruction together with the calls and loops that led to it. Sites resolve to
// lines.
#pragma once

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "program.hpp"
#include "settings.hpp"

namespace checker {

using Site = std::uint32_t;

struct Line {
  std::string file;
  int number = 0;

  [[nodiscard]] std::string text() const { return file + ":" + std::to_string(number); }
  bool operator<(const Line& other) const {
    return std::tie(file, number) < std::tie(other.file, other.number);
  }
  bool operator==(const Line& other) const { return number == other.number && file == other.file; }
};

inline bool starts_with(const std::string& text, const std::string& start) {
  return text.compare(0, start.size(), start) == 0;
}

// Relative to where the user ran the command.
inline Line line_in(std::string file, int number) {
  for (const std::string& prefix : {settings.directory + "/", std::string("./")}) {
    if (starts_with(file, prefix)) file.erase(0, prefix.size());
  }
  return {file, number};
}

class Sites {
 public:
  static constexpr Site root = 0;

  Site enter(Site caller, const void* return_address) {
    const std::uint64_t key =
        std::uint64_t{caller} << 32 | std::uint32_t(address_of(return_address) - image.whole.start);
    Recent& recent = recent_[(key ^ std::uint64_t{caller} * 37) % recent_.size()];
    if (recent.key != key) recent = {key, find(key)};
    return recent.site;
  }

  // For a call from the host, or a signal: the program's own part of the real stack.
  Site here() {
    std::array<void*, 48> frames{};
    Site site = root;
    for (int i = backtrace(frames.data(), frames.size()) - 1; i >= 0; --i) {
      if (image.code.holds(address_of(frames[i]))) site = enter(site, frames[i]);
    }
    return site;
  }

  [[nodiscard]] Site caller(Site site) const { return sites_[site].caller; }
  [[nodiscard]] Address offset(Site site) const { return sites_[site].offset; }

  // Whether `a` stands before `b` in the program. Unoptimised code keeps the source's order.
  [[nodiscard]] bool precedes(Site a, Site b) const { return path(a) < path(b); }

  // The innermost line that is the user's: not in std::swap, say, nor in __syncthreads.
  Line line(Site site) {
    resolve();
    Site users = site;
    while (users != root && (places_[users].foreign || places_[users].copies)) {
      users = sites_[users].caller;
    }
    return places_[users != root ? users : site].line;
  }

  // Whether it is in a constructor or assignment that copies a struct.
  bool copies(Site site) {
    resolve();
    return places_[site].copies;
  }

 private:
  struct Call {
    Site caller;
    std::uint32_t offset;
  };
  struct Place {
    Line line;
    bool foreign, copies;
  };
  struct Recent {
    std::uint64_t key;
    Site site;
  };

  [[gnu::noinline]] Site find(std::uint64_t key) {
    const auto [found, is_new] = known_.try_emplace(key, static_cast<Site>(sites_.size()));
    if (!is_new) return found->second;
    const Call call{Site(key >> 32), std::uint32_t(key) - 1};  // Inside the calling instruction.
    // Recursion comes back to an old site, or sites would multiply with its calls.
    for (Site outer = call.caller; outer != root; outer = sites_[outer].caller) {
      if (sites_[outer].offset == call.offset) return found->second = outer;
    }
    sites_.push_back(call);
    return found->second;
  }

  [[nodiscard]] std::vector<std::uint32_t> path(Site site) const {
    std::vector<std::uint32_t> offsets;
    for (; site != root; site = sites_[site].caller) {
      offsets.insert(offsets.begin(), sites_[site].offset);
    }
    return offsets;
  }

  // In a mangled name: a constructor or operator= whose one parameter refers to its own class.
  static bool is_copy(const std::string& function) {
    const std::size_t type = function.rfind('S');
    if (type == std::string::npos || function.find('_', type) != function.size() - 1) return false;
    for (const char* member : {"C1E", "C2E", "aSE"}) {
      for (const char* reference : {"RK", "R", "O"}) {
        const std::string ending = std::string(member) + reference;
        if (type >= ending.size() &&
            function.compare(type - ending.size(), ending.size(), ending) == 0) {
          return true;
        }
      }
    }
    return false;
  }

  static Place place_of(const std::string& function, const std::string& where) {
    const std::size_t colon = where.rfind(':');
    const std::string file = where.substr(0, colon);
    const bool foreign = file.find("/include/c++/") != std::string::npos ||
                         starts_with(file, "/usr/include/") || starts_with(file, "??") ||
                         starts_with(file, settings.sources + "/platform/") ||
                         starts_with(file, settings.sources + "/checker/");
    return {line_in(file, std::atoi(&where[colon + 1])), foreign, is_copy(function)};
  }

  void resolve() {
    constexpr std::size_t batch = 8192;  // Keeps the command within the shell's limit.
    while (places_.size() < sites_.size()) {
      std::string offsets;
      for (std::size_t i = places_.size(); i < std::min(sites_.size(), places_.size() + batch);
           ++i) {
        char hex[16];
        std::snprintf(hex, sizeof hex, " %x", sites_[i].offset);
        offsets += hex;
      }
      // Each answer is an address, a function and a path, which may itself hold line breaks.
      const std::vector<std::string> lines = ask("addr2line -a -f -e", offsets);
      for (std::size_t i = 0; i + 2 < lines.size();) {
        const std::string& function = lines[i + 1];
        std::string where = lines[i + 2];
        for (i += 3; i < lines.size() && !starts_with(lines[i], "0x0000"); ++i) {
          where += "\n" + lines[i];
        }
        places_.push_back(place_of(function, where));
      }
    }
  }

  std::array<Recent, 2048> recent_{};
  std::vector<Call> sites_{{root, 0}};
  std::vector<Place> places_;
  std::unordered_map<std::uint64_t, Site> known_;
};

inline Sites sites;

}  // namespace checker
