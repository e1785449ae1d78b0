// What a run has to report.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "../analyses/traffic.hpp"

namespace checker {

// How much of the work was checked, under --quick or --kernel. Each launch and each block is in one
// count, but for those that were also cut short or skimmed.
struct Coverage {
  struct Parts {
    std::uint64_t watched = 0, run = 0, left_out = 0;
  };
  Parts launches, blocks;
  std::uint64_t launches_cut_short = 0, blocks_skimmed = 0;

  [[nodiscard]] bool results_may_be_wrong() const {
    return launches.left_out + launches_cut_short > 0;
  }
  [[nodiscard]] bool complete() const {
    return blocks.run + blocks_skimmed == 0 && !results_may_be_wrong();
  }
};

struct Leaks {
  std::size_t count = 0, bytes = 0, largest_bytes = 0;
  Line largest;
};

struct Outcome {
  const hip_cpu::Model& model;
  const Findings& findings;
  const CountsByLine& counts;
  std::uint64_t launches;
  bool finished, sampled;
  Coverage coverage;
  Leaks leaks;
  std::set<std::string> never_launched, ran_as_one_block;  // The names of kernels.
};

}  // namespace checker
