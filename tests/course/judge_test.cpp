// Every solution passes, and the judge serves a learner well whatever it is given.
#include <gtest/gtest.h>

#include <string>

#include "checkout.hpp"
#include "judging.hpp"
#include "shell.hpp"

namespace {

using Solution = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Exercise, Solution,
                         testing::Range(1, static_cast<int>(exercise_files().size()) + 1),
                         testing::PrintToStringParamName());

TEST_P(Solution, Passes) {
  const bool on_gpu = built_for_gpu() && device_present();
  std::string platform = "PLATFORM=" PLATFORM;
  if (!on_gpu) platform = "PLATFORM=cpu";
  const Outcome outcome = judge(GetParam(), solution_of(GetParam()), platform);
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_CONTAINS(outcome.out, "PASSED");
  EXPECT_EQ(contains(outcome.out, "of a device copy"), on_gpu);
}

TEST(Judge, ShowsTheSmallestWrongInputWithExpectedBesideGot) {
  const Outcome outcome = judge_edited(2, "s/row < rows/row < 1/");
  expect_refused(outcome, "input     rows = 2, cols = 2\n");
  EXPECT_CONTAINS(outcome.out, "2 of the 4 elements of out, first at index 1 (row 0, column 1)");
  EXPECT_CONTAINS(outcome.out, "expected  |");
  EXPECT_CONTAINS(outcome.out, "unset");
}

TEST(Judge, NamesAndDrawsTheLineThatBreaksABudget) {
  const TemporaryFolder folder;
  const fs::path picture = folder.path / "banks.svg";
  const Outcome outcome =
      judge_edited(6, "s/pitch = side % 2.*/pitch = side;/", "PICTURE=" + quote(picture));
  EXPECT_CONTAINS(read_file(picture), "32 passes per warp");
  expect_refused(outcome, "384 bank passes are allowed, and 6336 are made");
  const std::string line = run("grep -n '= tile' " + quote(solution_of(6)) + " | cut -d: -f1").out;
  EXPECT_CONTAINS(outcome.out, "my answer.cpp:" + lines_of(line).at(0) + ": this load");
}

TEST(Judge, SaysWhenAFileDoesNotCompile) {
  const Outcome outcome = judge_edited(1, "s/= a\\[i\\]/= oops[i]/");
  expect_refused(outcome, "the file does not compile");
  EXPECT_CONTAINS(outcome.out, "oops");
}

TEST(Judge, StopsAnEndlessLoopHoweverMuchItPrints) {
  const Outcome outcome = judge_edited(
      1, R"(s/if \(i < count\)/while (count) printf("again\\n"); &/)", "JUDGE_SECONDS=1");
  expect_refused(outcome, "ran out of time");
  EXPECT_LT(lines_of(outcome.out).size(), 70U);
}

class Learner : public Checkout {
 protected:
  Learner() {
    hide_gpus();
    // Whatever the owner of this checkout has made of it.
    static_cast<void>(folder.write("src/exercises/02_naive_transpose.cpp",
                                   "void launch(float*, const float*, int, int) {}  // TODO\n"));
  }
};

TEST_F(Learner, MovesOnWhenAnExerciseIsSolved) {
  // With a byte-order mark and CRLF, as some editors save it.
  ASSERT_EQ(
      shell(
          R"(cd src/exercises; sed '1s/^/\xEF\xBB\xBF/; s/$/\r/' solutions/01_add.cpp >01_add.cpp)")
          .status,
      0);
  const Outcome first = make("exercise");
  EXPECT_EQ(first.status, 0) << first.out << first.err;
  EXPECT_CONTAINS(first.out, "] 1 of 13 solved\nNext: src/exercises/02_naive_transpose.cpp");

  const Outcome second = make("exercise");
  expect_refused(second, "Exercise 2 of 13");
  EXPECT_FALSE(contains(second.out, "Exercise 1 "));
  EXPECT_CONTAINS(make("hint").out, "Hints for src/exercises/02_naive_transpose.cpp");

  ASSERT_EQ(shell("echo 'auto* cheat = hipMemcpy;' >>src/exercises/01_add.cpp").status, 0);
  const Outcome spoiled = make("exercise");
  expect_refused(spoiled, "your own kernel must do the work");
  EXPECT_CONTAINS(spoiled.out, "] 0 of 13 solved");
}

TEST_F(Learner, GetsOneMoreHintEachTimeForEveryExercise) {
  for (std::size_t number = 1; number <= exercise_files().size(); ++number) {
    const std::string command = "hint N=" + std::to_string(number);
    const std::string first = make(command).out;
    EXPECT_CONTAINS(first, "\n1. ");
    EXPECT_FALSE(contains(first, "\n2. "));
    EXPECT_CONTAINS(make(command).out, "\n2. ");
    EXPECT_CONTAINS(make(command).out, "solutions/" + exercise_files()[number - 1]);
  }
}

TEST_F(Learner, IsToldOfABadNumberOrFile) {
  for (const char* number : {"0", "14", "-1", "3x", "$(shell touch x)", "99999999999999999999"}) {
    const Outcome outcome = make("exercise " + quote(std::string("N=") + number));
    EXPECT_NE(outcome.status, 0);
    EXPECT_CONTAINS(outcome.err, "N must be a whole number from 1 to 13");
  }
  EXPECT_FALSE(fs::exists(folder.path / "x"));
  EXPECT_CONTAINS(make("exercise N=08 FILE=absent.cpp").err, "absent.cpp' is not a file");
  EXPECT_CONTAINS(make("exercise FILE=Makefile").err, "FILE needs N");
}

}  // namespace
