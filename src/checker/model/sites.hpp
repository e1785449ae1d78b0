// A site is a place together with the calls and loops that led to it. Sites resolve to lines.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <new>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "address.hpp"
#include "facts.hpp"

namespace checker {

using Site = std::uint32_t;

struct Line {
  std::string file;
  int number = 0;
  Site site = 0;  // If it is known, it tells the calls that led there.

  [[nodiscard, gnu::noinline]] std::string text() const {
    return file + ":" + std::to_string(number);
  }
  bool operator<(const Line& other) const {
    return std::tie(file, number) < std::tie(other.file, other.number);
  }
  bool operator==(const Line& other) const { return number == other.number && file == other.file; }
};

class Sites {
 public:
  static constexpr Site root = 0, most = 1U << 20;

  std::string directory;  // Files in it are named without it.

  Site enter(Site caller, const Place* place, bool is_loop = false) {
    return RARELY(place->last_caller != caller) ? enter_from_another(caller, place, is_loop)
                                                : place->last_site;
  }

  [[nodiscard]] Site caller(Site site) const { return sites_[site].caller; }
  [[nodiscard]] bool is_loop(Site site) const { return sites_[site].is_loop; }
  [[nodiscard]] const Place& place(Site site) const { return *sites_[site].place; }

  // Whether `a` stands before `b` in the program's text.
  [[nodiscard, gnu::cold]] bool precedes(Site a, Site b) const { return path(a) < path(b); }

  [[nodiscard]] bool lies_in(Site site, Site outer) const {
    while (site != outer && site != root) site = caller(site);
    return site == outer;
  }

  [[nodiscard, gnu::cold]] Line line_in(const std::string& file, unsigned number) const {
    const bool inside = file.compare(0, directory.size() + 1, directory + "/") == 0;
    return {file.substr(inside ? directory.size() + 1 : 0), static_cast<int>(number)};
  }

  // The innermost line that is the user's: not in std::swap, say, nor in __syncthreads.
  [[nodiscard, gnu::cold]] Line line(Site site) const {
    Site users = site;
    while (users != root && place(users).foreign != 0) users = caller(users);
    const Place& found = place(users != root ? users : site);
    Line line = line_in(found.file, found.line);
    line.site = users;
    return line;
  }

  // The user's calls that led to a line, from the innermost out.
  [[nodiscard, gnu::cold]] std::vector<Line> callers(const Line& called) const {
    std::vector<Line> lines{called};
    for (Site site = caller(called.site); site != root; site = caller(site)) {
      if (is_loop(site) || place(site).foreign != 0 || line(site) == lines.back()) continue;
      lines.push_back(line(site));
    }
    return {lines.begin() + 1, lines.end()};
  }

 private:
  static inline const Place nowhere{"??", 0, 0, 1};

  struct Step {
    Site caller;
    const Place* place;
    bool is_loop;
  };
  struct Recent {
    const Place* place;
    Site caller, site;
  };

  [[gnu::noinline]] Site enter_from_another(Site caller, const Place* place, bool is_loop) {
    Recent& recent = recent_[(address_of(place) / 8 + Address{caller} * 613) % recent_.size()];
    if (recent.place != place || recent.caller != caller)
      recent = {place, caller, find(caller, place, is_loop)};
    place->last_caller = caller;
    return place->last_site = recent.site;
  }

  [[gnu::noinline]] Site find(Site caller, const Place* place, bool is_loop) {
    const auto [found, is_new] = known_.try_emplace({caller, place}, Site(sites_.size()));
    if (!is_new) return found->second;
    // Recursion comes back to an old site, or sites would multiply with its calls.
    for (Site outer = caller; outer != root; outer = sites_[outer].caller) {
      if (sites_[outer].place == place) return found->second = outer;
    }
    if (sites_.size() == most) throw std::bad_alloc();
    sites_.push_back({caller, place, is_loop});
    return found->second;
  }

  [[nodiscard]] std::vector<std::uint32_t> path(Site site) const {
    std::vector<std::uint32_t> orders;
    for (; site != root; site = caller(site)) orders.insert(orders.begin(), place(site).order);
    return orders;
  }

  std::array<Recent, 4096> recent_{};
  std::vector<Step> sites_{{root, &nowhere, false}};
  std::map<std::pair<Site, const Place*>, Site> known_;
};

}  // namespace checker
