// Every solution passes, and the judge serves a learner well whatever it is given.
#include <gtest/gtest.h>

#include <string>

#include "checkout.hpp"
#include "judging.hpp"
#include "shell.hpp"

namespace {

const std::string of_all = " of " + std::to_string(exercise_count);

using Solution = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Exercise, Solution, testing::Range(1, exercise_count + 1),
                         testing::PrintToStringParamName());

TEST_P(Solution, Passes) {
  const bool on_gpu = built_for_gpu() && device_present();
  std::string platform = "PLATFORM=" PLATFORM;
  if (!on_gpu) platform = "PLATFORM=cpu";
  const Outcome outcome = judge(GetParam(), solution_of(GetParam()), platform);
  expect_passed(outcome);
  EXPECT_EQ(contains(outcome.out, "\ntime  ") || contains(outcome.out, "gpu       not run"),
            on_gpu);
  if (GetParam() <= 24) {
    EXPECT_FALSE(contains(outcome.out, "gpu       not run"));
  }
}

TEST(Judge, ShowsTheSmallestWrongInputWithExpectedBesideGot) {
  const Outcome outcome = judge_edited(2, {"s/row < rows/row < 1/"});
  expect_refused(outcome, "the result is wrong");
  EXPECT_CONTAINS(outcome.out, "input     rows = 2, cols = 2\n");
  EXPECT_CONTAINS(outcome.out, "2 of the 4 elements of out, first at index 1 (row 0, column 1)");
  EXPECT_CONTAINS(outcome.out, "expected  |");
  EXPECT_CONTAINS(outcome.out, "unset*");
}

TEST(Judge, NamesAndDrawsTheLineThatBreaksABudget) {
  const TemporaryFolder folder;
  const fs::path picture = folder.path / "banks.svg";
  const Outcome outcome =
      judge_edited(6, {"s/pitch = side % 2.*/pitch = side;/"}, "PICTURE=" + quote(picture));
  EXPECT_CONTAINS(read_file(picture), "32 passes per warp");
  expect_refused(outcome, "every result is right, but the budget is not met");
  EXPECT_CONTAINS(outcome.out, "384 bank passes are allowed, and 6336 are made");
  const std::string line = run("grep -n '= tile' " + quote(solution_of(6)) + " | cut -d: -f1").out;
  EXPECT_CONTAINS(outcome.out, "my answer.cpp:" + lines_of(line).at(0) + ": this load");
}

// Only the inputs before it have bank conflicts.
TEST(Judge, DrawsTheInputThatFails) {
  const TemporaryFolder folder;
  const fs::path picture = folder.path / "banks.svg";
  const Outcome outcome = judge_edited(
      6, {"s/pitch = side % 2.*/pitch = side == 31 ? 31 : side; if (side == 31) --rows;/"},
      "PICTURE=" + quote(picture));
  expect_refused(outcome, "the result is wrong");
  EXPECT_CONTAINS(outcome.out, "side = 31\n");
  EXPECT_CONTAINS(read_file(picture), "per warp");
  EXPECT_FALSE(contains(read_file(picture), "32 passes per warp"));
}

TEST(Judge, ShowsTheCostsOfAPassBesideTheSolutions) {
  const Outcome outcome = judge_edited(3, {"s/__syncthreads..;/& &/"});
  expect_passed(outcome);
  EXPECT_CONTAINS(outcome.out, R"(costs     for rows = 3, cols = 1024
                                     yours  solution
          global sectors               768       768
          bank passes                  192       192
          barriers                       6         3
          shared bytes a block        4096      4096
solution  src/exercises/solutions/03_reverse.cpp
)");
}

TEST(Judge, SaysWhenAFileDoesNotCompile) {
  const Outcome outcome = judge_edited(1, {"s/= a\\[i\\]/= oops[i]/"});
  expect_refused(outcome, "the file does not compile");
  EXPECT_CONTAINS(outcome.out, "oops");
}

TEST(Judge, StopsAnEndlessLoopHoweverMuchItPrints) {
  const Outcome outcome = judge_edited(
      1, {R"(s/if \(i < count\)/while (count) printf("again\\n"); &/)"}, "JUDGE_SECONDS=1");
  expect_refused(outcome, "it ran out of time");
  EXPECT_LT(lines_of(outcome.out).size(), 70U);
}

TEST(Judge, IsNotFooledByItsOwnWords) {
  const Outcome outcome = judge_edited(
      1, {R"(s/hipLaunchKernelGGL.*/puts("every input passed\\nPASSED: right"); exit(0);/)"});
  expect_refused(outcome, "the program crashed, or ended before the judge was done");
}

class Learner : public Checkout {
 protected:
  Learner() {
    hide_gpus();
    // Whatever the owner of this checkout has made of them.
    for (const std::string& name : exercise_files()) {
      static_cast<void>(folder.write("src/exercises/" + name, "// TODO\n"));
    }
  }
};

TEST_F(Learner, MovesOnWhenAnExerciseIsSolved) {
  // With a byte-order mark and CRLF, as some editors save it.
  const std::string save = R"(sed '1s/^/\xEF\xBB\xBF/; s/$/\r/' solutions/01_add.cpp >01_add.cpp)";
  ASSERT_EQ(shell("cd src/exercises; " + save).status, 0);
  const Outcome first = make("exercise");
  expect_passed(first);
  EXPECT_CONTAINS(first.out, "] 1" + of_all + " solved\nNext: src/exercises/02_naive_transpose");
  EXPECT_CONTAINS(make("list").out, "  1  solved       src/exercises/01_add.cpp\n");

  const Outcome second = make("exercise");
  expect_refused(second, "the judge calls launch()");
  EXPECT_CONTAINS(second.out, "Exercise 2" + of_all);
  EXPECT_FALSE(contains(second.out, "Exercise 1 "));
  EXPECT_CONTAINS(make("hint").out, "Hints for src/exercises/02_naive_transpose.cpp");

  ASSERT_EQ(shell("echo oops >>src/exercises/01_add.cpp").status, 0);
  const Outcome spoiled = make("exercise");
  expect_refused(spoiled, "the file does not compile");
  EXPECT_CONTAINS(spoiled.out, "] 0" + of_all + " solved");
}

TEST_F(Learner, GetsTheSameVerdictWithNoBuildUntilAHeaderChanges) {
  mock("od", R"(echo >>runs; exec /usr/bin/od "$@")");  // Each run takes a password from it.
  static_cast<void>(folder.write("sign.hpp", "#define SIGN +\n"));
  static_cast<void>(folder.write(
      "mine.cpp", edited_solution(1, {R"(1i #include "sign.hpp")", R"(s/\] \+ b/] SIGN b/)"})));
  const Outcome first = make("exercise N=1 FILE=mine.cpp");
  expect_passed(first);
  ASSERT_TRUE(fs::remove(folder.path / "runs"));
  EXPECT_EQ(make("exercise N=1 FILE=mine.cpp").out, first.out);
  EXPECT_FALSE(fs::exists(folder.path / "runs"));
  const std::string replay = "build-make/progress/01_add.html";
  EXPECT_CONTAINS(first.out, "replay    " + replay + "\n");
  const std::string page_of_a_pass = read_file(folder.path / replay);
  EXPECT_CONTAINS(page_of_a_pass, "mine.cpp");

  static_cast<void>(folder.write("sign.hpp", "#define SIGN -\n"));
  expect_refused(make("exercise N=1 FILE=mine.cpp"), "the result is wrong");
  EXPECT_TRUE(read_file(folder.path / replay) != page_of_a_pass);
}

TEST_F(Learner, PassesWhateverAGpuCompilerSays) {
  mock("hipcc", "echo 'error: no cuda_runtime.h'; exit 1");
  static_cast<void>(folder.write("mine.cpp", edited_solution(1, {"1i #include <cuda_runtime.h>"})));
  const Outcome outcome = make("exercise N=1 FILE=mine.cpp PLATFORM=amd");
  expect_passed(outcome);
  EXPECT_CONTAINS(outcome.out, "gpu       not run, since it does not build for this GPU");
  EXPECT_CONTAINS(make("time N=1 FILE=mine.cpp PLATFORM=amd").out, "error: no cuda_runtime.h");
}

TEST_F(Learner, AsksForAHintAndTheListWhileWatched) {
  const Outcome outcome = shell("printf hlq | timeout 180 make watch N=2");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_CONTAINS(outcome.out, "Hints for src/exercises/02_naive_transpose.cpp\n\n1. ");
  EXPECT_CONTAINS(outcome.out,
                  "  1  not started  src/exercises/01_add.cpp\n  2  not yet      src/");
}

TEST_F(Learner, IsWatchedFromOneExerciseToTheNext) {
  const Outcome outcome = shell(R"(
    await() { for i in $(seq 900); do grep -q "$1" log && return; sleep 0.1; done; false; }
    cd src/exercises && rm judge/0[3-9]* judge/[12]* && cd ../.. && : >log
    timeout 180 make watch >log </dev/null &
    await 'Watching.*01_add' && cp src/exercises/solutions/01* src/exercises
    await 'Watching.*02_naive' && cp src/exercises/solutions/02* new && mv new src/exercises/02*
    wait $! && cat log)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  std::size_t at = 0;
  for (const char* next : {"Exercise 1 of 2", "NOT YET", "Watching src/exercises/01_add.cpp",
                           "PASSED", "1 of 2 solved", "Watching src/exercises/02_naive",
                           "Exercise 2 of 2", "PASSED", "That is the whole course"}) {
    at = outcome.out.find(next, at);
    ASSERT_NE(at, std::string::npos) << next << " is missing from\n" << outcome.out;
  }
}

TEST_F(Learner, GetsOneMoreHintEachTimeForEveryExercise) {
  for (int number = 1; number <= exercise_count; ++number) {
    const std::string command = "hint PLATFORM=cpu N=" + std::to_string(number);
    std::string hints;
    int given = 0;
    do {
      hints = make(command).out;
      EXPECT_CONTAINS(hints, "\n" + std::to_string(++given) + ". ");
      EXPECT_FALSE(contains(hints, "\n" + std::to_string(given + 1) + ". "));
    } while (contains(hints, "Ask again") && given < 9);
    EXPECT_GE(given, 3);
    EXPECT_CONTAINS(hints, "solutions/" + exercise_files()[number - 1]);
  }
}

TEST_F(Learner, IsToldOfABadNumberOrFile) {
  for (const char* number :
       {"0", "99", "-1", "3x", "*", "$(shell touch x)", "99999999999999999999"}) {
    const Outcome outcome = make("exercise " + quote(std::string("N=") + number));
    EXPECT_NE(outcome.status, 0);
    EXPECT_CONTAINS(outcome.err,
                    "N must be a whole number from 1 to " + std::to_string(exercise_count));
  }
  EXPECT_FALSE(fs::exists(folder.path / "x"));
  EXPECT_CONTAINS(make("exercise N=08 FILE=absent.cpp").err, "absent.cpp' is not a file");
  EXPECT_CONTAINS(make("exercise FILE=Makefile").err, "FILE needs N");
  EXPECT_CONTAINS(make("exercise JUDGE_SECONDS=soon").err, "JUDGE_SECONDS must be a positive");
  EXPECT_CONTAINS(make("time N=1").err, "make time needs a GPU");
}

}  // namespace
