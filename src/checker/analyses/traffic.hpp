// Regroups accesses, which arrive thread by thread, into what each warp asks for at once, and keeps
// the costliest request of each line.
#pragma once

#include <array>
#include <cstddef>
#include <cstdio>
#include <map>
#include <tuple>
#include <vector>

#include "access.hpp"
#include "sites.hpp"
#include "warp_cost.hpp"

namespace checker {

class Traffic {
 public:
  // The n-th time that each lane reaches a site makes one request.
  void record(const Access& access, bool shared) {
    const bool in_words = (access.address | access.bytes) % bank_bytes == 0;
    const std::size_t width = !access.is_range ? access.bytes : in_words ? bank_bytes : 1;
    Instruction& instruction = instructions_[{access.site, !shared, access.is_store, width}];
    const std::size_t lane = access.thread % warp_lanes;
    for (std::size_t offset = 0; offset < access.bytes; offset += width) {
      if (instruction.pending.empty()) in_this_warp_.push_back({&instruction, shared, width});
      const std::size_t visit = instruction.visits[lane]++;
      if (visit == instruction.pending.size()) instruction.pending.emplace_back();
      instruction.pending[visit][lane] = access.address + offset;
    }
  }

  void warp_ends() {
    for (const auto& [instruction, shared, width] : in_this_warp_) {
      for (const Request& request : instruction->pending) {
        const Cost cost = shared ? shared_passes(request, width) : global_sectors(request, width);
        instruction->worst.keep_costlier({cost, width, request});
      }
      instruction->pending.clear();
      instruction->visits = {};
    }
    in_this_warp_.clear();
  }

  void print(Sites& sites, bool with_banks) const {
    std::map<std::tuple<Line, bool, bool>, Sample> lines;
    for (const auto& [key, instruction] : instructions_) {
      const auto [site, global, is_store, width] = key;
      lines[{sites.line(site), is_store, global}].keep_costlier(instruction.worst);
    }
    if (!lines.empty()) std::printf("\nThe costliest access of each line, by NVIDIA's rules:\n");
    for (const auto& [key, sample] : lines) {
      const auto& [line, is_store, global] = key;
      const bool one = sample.cost.actual == 1;
      std::printf("%s: %s %s, %zu byte%s, %zu %s per warp (best %zu)\n", line.text().c_str(),
                  global ? "global" : "shared", is_store ? "store" : "load", sample.width,
                  sample.width == 1 ? "" : "s", sample.cost.actual,
                  global ? (one ? "sector" : "sectors") : (one ? "pass" : "passes"),
                  sample.cost.best);
      if (with_banks && !global) print_banks(sample.request);
    }
  }

 private:
  struct Sample {
    Cost cost;
    std::size_t width;
    Request request;

    void keep_costlier(const Sample& other) {
      if (std::tie(other.cost.actual, other.cost.best) > std::tie(cost.actual, cost.best)) {
        *this = other;
      }
    }
  };
  struct Instruction {
    std::vector<Request> pending;
    std::array<std::size_t, warp_lanes> visits;
    Sample worst;
  };

  static void print_banks(const Request& request) {
    std::printf("  bank of each lane:");
    for (const Address address : request) {
      if (address == 0) {
        std::printf(" -");
      } else {
        std::printf(" %zu", address / bank_bytes % banks);
      }
    }
    std::printf("\n");
  }

  std::map<std::tuple<Site, bool, bool, std::size_t>, Instruction> instructions_;
  std::vector<std::tuple<Instruction*, bool, std::size_t>> in_this_warp_;
};

}  // namespace checker
