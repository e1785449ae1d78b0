// The lessons' table: a row for each step, with its speed on a GPU or its counts under the checker.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "support/costs.hpp"
#include "support/verify.hpp"

struct Speed {
  double gigabytes_per_second, fraction_of_copy;
};

inline void print_heading(bool timed) {
  std::printf("\n%-52sresult", "");
  if (timed) std::printf("    GB/s  of a copy");
  if (costs_are_counted) std::printf(" sectors   best  passes   best");
  std::printf("\n");
}

inline void print_row(const std::string& step, const Verdict& verdict,
                      const std::optional<Speed>& speed, const Costs& costs) {
  std::printf("     %-47s%s", step.c_str(), verdict.passed() ? "ok" : "WRONG");
  if (speed) std::printf(" %11.0f %10.3f", speed->gigabytes_per_second, speed->fraction_of_copy);
  if (costs_are_counted) {
    std::printf(" %11zu %6zu %7zu %6zu", costs.global.cost, costs.global.best, costs.shared.cost,
                costs.shared.best);
    if (costs.global.atomics > 0) std::printf("  %zu global atomics", costs.global.atomics);
  }
  std::printf("\n%s", verdict.faults().c_str());
}

inline void print_refusal(const std::string& step, const char* reason) {
  std::printf("     %-47srefused: %s\n", step.c_str(), reason);
}
