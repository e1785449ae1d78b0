// A site is an instruction together with the calls and loops that led to it. Sites resolve to
// lines.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "address.hpp"

namespace checker {

using Site = std::uint32_t;

struct Line {
  std::string file;
  int number = 0;

  [[nodiscard, gnu::noinline]] std::string text() const {
    return file + ":" + std::to_string(number);
  }
  bool operator<(const Line& other) const {
    return std::tie(file, number) < std::tie(other.file, other.number);
  }
  bool operator==(const Line& other) const { return number == other.number && file == other.file; }
};

struct Place {
  Line line;
  bool foreign = false;  // It is the standard library's, the platform's or the checker's.
  bool copies = false;   // It is in a constructor or assignment that copies a struct.
};

class Sites {
 public:
  static constexpr Site root = 0;

  std::function<std::vector<Place>(const std::vector<Address>&)> look_up;

  Site enter(Site caller, Address return_address) {
    Recent& recent = recent_[(return_address ^ Address{caller} * 37) % recent_.size()];
    if (recent.address != return_address || recent.caller != caller) {
      recent = {return_address, caller, find(caller, return_address)};
    }
    return recent.site;
  }

  [[nodiscard]] Site caller(Site site) const { return sites_[site].caller; }
  [[nodiscard]] Address address(Site site) const { return sites_[site].address; }

  // Whether `a` stands before `b` in the program. Unoptimised code keeps the source's order.
  [[nodiscard, gnu::cold]] bool precedes(Site a, Site b) const { return path(a) < path(b); }

  [[nodiscard]] bool lies_in(Site site, Site outer) const {
    while (site != outer && site != root) site = caller(site);
    return site == outer;
  }

  // The innermost line that is the user's: not in std::swap, say, nor in __syncthreads.
  [[gnu::cold]] Line line(Site site) {
    Site users = site;
    while (users != root && (place(users).foreign || place(users).copies)) users = caller(users);
    return place(users != root ? users : site).line;
  }

  const Place& place(Site site) {
    if (site >= places_.size()) resolve();
    return places_[site];
  }

 private:
  struct Call {
    Site caller;
    Address address;
  };
  struct Recent {
    Address address;
    Site caller, site;
  };

  [[gnu::noinline]] Site find(Site caller, Address return_address) {
    const auto [found, is_new] =
        known_.try_emplace({caller, return_address}, static_cast<Site>(sites_.size()));
    if (!is_new) return found->second;
    const Call call{caller, return_address - 1};  // Inside the calling instruction.
    // Recursion comes back to an old site, or sites would multiply with its calls.
    for (Site outer = caller; outer != root; outer = sites_[outer].caller) {
      if (sites_[outer].address == call.address) return found->second = outer;
    }
    sites_.push_back(call);
    return found->second;
  }

  [[nodiscard]] std::vector<Address> path(Site site) const {
    std::vector<Address> addresses;
    for (; site != root; site = caller(site)) addresses.insert(addresses.begin(), address(site));
    return addresses;
  }

  [[gnu::cold]] void resolve() {
    std::vector<Address> addresses;
    for (std::size_t i = places_.size(); i < sites_.size(); ++i) {
      addresses.push_back(sites_[i].address);
    }
    for (Place& place : look_up(addresses)) places_.push_back(std::move(place));
  }

  std::array<Recent, 2048> recent_{};
  std::vector<Call> sites_{{root, 0}};
  std::vector<Place> places_;
  std::map<std::pair<Site, Address>, Site> known_;
};

}  // namespace checker
