// An access at an address that is no multiple of its type's alignment.
#pragma once

#include <string>

#include "analysis.hpp"

namespace checker {

[[noreturn]] inline void report_misaligned(const Access& access, std::size_t alignment) {
  const Region* const region = access.region;
  const std::string multiple = std::to_string(alignment);
  std::string remedy;
  if (region != nullptr && region->kind == Region::Kind::dynamic_shared) {
    remedy = "put the widest type first, or round the offset up to its alignment";
  } else if (region != nullptr) {
    remedy = "move single elements up to the first multiple of " + multiple +
             " bytes, or start the data and each row on one";
  }
  findings.report({sites.line(access.site),
                   "misaligned access",
                   {block_and_thread() + " uses a type that needs a multiple of " + multiple +
                    " bytes at " + access.place()},
                   remedy});
  stop_launch();
}

}  // namespace checker
