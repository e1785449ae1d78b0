// The lessons, from the command line.
#include <gtest/gtest.h>

#include <string>

#include "shell.hpp"

namespace {

class Lesson : public WithDevice, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(All, Lesson, testing::Range(1, 13), testing::PrintToStringParamName());

TEST_P(Lesson, Passes) {
  for (const char* arguments : {"", "33 70 --tile 7", "1 1 --tile 1", "110 100 --tile 96"}) {
    const Outcome outcome =
        run(program("lessons") + "--lesson " + std::to_string(GetParam()) + " " + arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.out << outcome.err;
    EXPECT_CONTAINS(outcome.out, " ok");
  }
}

using Lessons = WithDevice;

TEST_F(Lessons, TheWholeMatrixLaunchRefusesWhereItStops) {
  const Outcome outcome = run(program("lessons") + "--lesson 3 256 256");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.out, "refused: the launch needs 262144 bytes");
}

TEST_F(Lessons, AnEmptyMatrixLeavesNothingToDo) {
  const Outcome outcome = run(program("lessons") + "0 5");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "nothing to do: a 0 x 5 matrix is empty\n");
}

}  // namespace
