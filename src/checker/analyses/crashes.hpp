// What ends a thread on the spot: a division by zero, a failed assert, a full stack, a signal.
#pragma once

#include <cstddef>
#include <string>

#include "all.hpp"

namespace checker {

inline constexpr std::size_t stack_kept_for_reports = std::size_t{64} * 1024;
inline constexpr const char* stack_overflow =
    "overflows its stack, by recursion or with a huge local array";

[[noreturn]] inline void report_crash(Site site, const std::string& what) {
  the<Indices>().report_if_pending();  // A wild index comes first: this may be its symptom.
  findings.report({sites.line(site), "kernel crashed", {block_and_thread() + " " + what}, ""});
  stop_launch();
}

}  // namespace checker
