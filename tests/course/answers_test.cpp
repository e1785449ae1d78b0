// What the judge makes of other answers than ours. Each takes a build, so only `ctest -C Full`
// runs them.
#include <gtest/gtest.h>

#include <string>

#include "answer.hpp"
#include "judging.hpp"
#include "shell.hpp"

TEST_P(OtherAnswer, GetsTheAptVerdict) {
  const Answer& answer = GetParam();
  const Outcome outcome = judge_edited(answer.exercise, answer.edits);
  if (answer.verdict.reason.empty()) return expect_passed(outcome);
  expect_refused(outcome, answer.verdict.reason);
  ASSERT_NE(answer.verdict.shown, "");
  EXPECT_CONTAINS(outcome.out.substr(0, outcome.out.rfind("NOT YET: ")), answer.verdict.shown);
}

namespace {

constexpr int first_pattern = 14;
constexpr int first_to_mend = 21;
constexpr int first_of_part_four = 24;

fs::path handout_of(int number) {
  return course_dir / exercise_files().at(number - 1);
}

using Handout = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Each, Handout, testing::Range(1, exercise_count + 1),
                         testing::PrintToStringParamName());

TEST_P(Handout, SetsTheSolutionsTaskAndFails) {
  const int number = GetParam();
  const std::string solution = read_file(solution_of(number));
  const std::string task = solution.substr(0, solution.find("#include"));
  EXPECT_CONTAINS(task, "// Budget: ");
  EXPECT_EQ(read_file(handout_of(number)).substr(0, task.size()), task);

  const Verdict to_mend[] = {race, unwritten, uncoalesced};
  const Verdict verdict = number < first_to_mend || number >= first_of_part_four
                              ? Verdict{"launch() launches no kernel.", "input  "}
                              : to_mend[number - first_to_mend];
  const Outcome outcome = judge(number, handout_of(number), "PLATFORM=cpu");
  expect_refused(outcome, verdict.reason);
  EXPECT_CONTAINS(outcome.out, verdict.shown);
}

using OtherStyle = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Each, OtherStyle, testing::Range(first_pattern, first_to_mend),
                         testing::PrintToStringParamName());

TEST_P(OtherStyle, Passes) {
  const fs::path name = exercise_files().at(GetParam() - 1);
  expect_passed(judge(GetParam(), source_dir / "tests/course/other_styles" / name, "PLATFORM=cpu"));
}

using StepBefore = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Each, StepBefore, testing::Values(15, 16, 17, 18, 19, 20, 24, 26),
                         testing::PrintToStringParamName());

// The docs quote the verdict on the first one, and so test it.
TEST_P(StepBefore, IsRightButMissesTheBudget) {
  const fs::path name = exercise_files().at(GetParam() - 1);
  const char* const part = GetParam() < first_of_part_four ? "patterns" : "tensor_cores";
  expect_refused(judge(GetParam(), source_dir / "src/lessons" / part / name, "PLATFORM=cpu"),
                 "every result is right, but the budget is not met.");
}

using Mended = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Each, Mended, testing::Range(first_to_mend, first_of_part_four),
                         testing::PrintToStringParamName());

TEST_P(Mended, IsAWholeProgramThatTheCheckerFindsSound) {
  const Outcome outcome =
      run(shared_checker_build + " make check ARCH=gfx942 FILE=" + quote(solution_of(GetParam())));
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_CONTAINS(outcome.out, "PASSED\n");
}

}  // namespace
