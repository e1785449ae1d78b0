// Valid programs in modern C++ build, keep their meaning, and raise no finding.
#include <string>

#include "check.hpp"

namespace {

using CheckerOnSoundPrograms = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(All, CheckerOnSoundPrograms,
                         testing::Values("abstractions", "control", "declarations"),
                         [](const auto& test) { return test.param; });

TEST_P(CheckerOnSoundPrograms, PassesThemAll) {
  const std::string file = "tests/checker/sound/" + GetParam() + ".cu";
  const Outcome outcome = check("-std=c++20 " + file);
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, " programs ran\n");
}

}  // namespace
