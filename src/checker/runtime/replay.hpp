// The page that plays a run.
#pragma once

#include <string>

#include "../report/outcome.hpp"

namespace checker {

std::string replay_page(const Outcome& outcome);

}  // namespace checker
