// The access for which Bounds stopped a launch. No analysis hears of it, so this reads it back from
// the words of Access::describe.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "../model/context.hpp"

namespace checker {

// One for each region that fits the words. Two allocations may have one name and one size.
[[gnu::cold]] inline std::vector<Access> stray_accesses_of(const Finding& finding,
                                                           Context& context) {
  if (finding.kind != Kind::shared_bounds && finding.kind != Kind::global_bounds) return {};
  const std::string& text = finding.details.front().text;
  std::vector<Access> found;
  for (const Action action : {Action::load, Action::store, Action::update}) {
    const std::string start = context.running.who() + " " + verb_for(action) + " ";
    std::size_t bytes = 0;
    std::ptrdiff_t offset = 0;
    if (text.rfind(start, 0) != 0 ||
        std::sscanf(&text[start.size()], "%zu %*s at offset %td", &bytes, &offset) != 2) {
      continue;
    }
    for (Region& region : context.regions.all) {
      const Access access{
          {action}, context.running.site, region.span.start + Address(offset), bytes, &region};
      const bool is_dynamic = region.kind == Region::Kind::dynamic_shared;
      const std::string size =
          is_dynamic ? "" : ", which has " + counted(region.usable.bytes, "byte");
      if (text == access.describe(context.running.who()) + size) found.push_back(access);
    }
  }
  return found;
}

}  // namespace checker
