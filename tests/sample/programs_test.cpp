// The sample and the benchmark, and every program's usage, from the command line.
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "shell.hpp"

namespace {

using Exe = WithDevice;

TEST_F(Exe, DefaultRunShowsItsArithmeticAndPasses) {
  const Outcome outcome = run(program("exe"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_CONTAINS(outcome.out, "platform  " PLATFORM);
  EXPECT_CONTAINS(outcome.out, "64 rows x 65 floats x 4 bytes = 16640 bytes");
  EXPECT_EQ(contains(outcome.out, "GB/s"), built_for_gpu());
  EXPECT_EQ(lines_of(outcome.out).back(), "PASSED");
}

TEST_F(Exe, TakesArgumentsInAnyOrderAndPrintsSmallMatrices) {
  for (const char* arguments :
       {"2 3 --tile 2", "--tile 2 2 3", "2 --tile=2 3", "--tile 2 -- 2 3"}) {
    const Outcome outcome = run(program("exe") + arguments);
    EXPECT_CONTAINS(outcome.out, "= 24 bytes");
    EXPECT_CONTAINS(outcome.out,
                    "input\n   0   1   2\n   3   4   5\noutput\n   0   3\n   1   4\n   2   5\n");
  }
  EXPECT_FALSE(contains(run(program("exe") + "17 2").out, "input"));
}

TEST_F(Exe, EmptyShapesPassAtOnce) {
  for (const char* shape : {"0 5", "5 0", "0 0", "0 99999999999999999", "99999999999999999 0"}) {
    EXPECT_EQ(run(program("exe") + shape).status, 0) << shape;
  }
}

TEST_F(Exe, RefusesAMatrixBeyondMemory) {
  const Outcome outcome = run(program("exe") + "10000000 10000000");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err, "memory available. Choose a smaller shape.");
  EXPECT_EQ(lines_of(outcome.out).back(), "FAILED");
}

TEST_F(Exe, FailsWhenItsOutputIsLost) {
  for (const char* arguments : {"2 3", "--help"}) {
    const Outcome outcome = run(program("exe") + arguments + " >/dev/full");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_CONTAINS(outcome.err, "cannot write to standard output");
  }
}

TEST(NoGpu, NamesTheMakeLine) {
  if (!built_for_gpu()) GTEST_SKIP() << "needs a GPU build";
  const Outcome outcome = run("CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 " + program("exe"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err, "make PLATFORM=cpu");
}

TEST(Usage, HelpSucceeds) {
  for (const char* name : {"exe", "lessons", "bench"}) {
    const Outcome outcome = run(program(name) + "--help");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_CONTAINS(outcome.out, "usage: ");
  }
}

TEST(Usage, BadArgumentsExitWith2AndNameTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {program("exe") + "5", "two numbers"},
      {program("exe") + "1 2 3", "two numbers"},
      {program("exe") + "-5 3", "negative"},
      {program("exe") + "-- -5 3", "ROWS must be a whole number"},
      {program("exe") + "3 4x", "COLS must be a whole number"},
      {program("exe") + "'' 4", "ROWS must be a whole number"},
      {program("exe") + "99999999999999999999 1", "ROWS must be a whole number"},
      {program("exe") + "4294967296 4294967296", "overflows"},
      {program("exe") + "--tile", "--tile needs a value"},
      {program("exe") + "--tile 0", "from 1 to 128"},
      {program("exe") + "--tile -1", "from 1 to 128"},
      {program("exe") + "--tile 129", "from 1 to 128"},
      {program("exe") + "--rows 3", "unknown option '--rows'"},
      {program("lessons") + "--lesson 13", "from 1 to 12"},
      {program("bench") + "8 8 --bytes 3", "1, 2, 4, 8 or 16"},
      {program("bench") + "8 8 --sweep", "not both"},
      {program("bench") + "0 8", "empty"}};
  for (const auto& [command, cause] : cases) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_CONTAINS(outcome.err, cause);
  }
}

using Bench = WithDevice;

TEST_F(Bench, WritesCsvOnAGpuAndNothingWithoutOne) {
  const TemporaryFolder folder;
  const fs::path csv = folder.write("my speeds.csv", "earlier\n");
  const Outcome outcome = run(program("bench") + "300 200 --bytes 8 --csv " + quote(csv));
  EXPECT_EQ(outcome.status, built_for_gpu() ? 0 : 1);
  EXPECT_CONTAINS(lines_of(read_file(csv)).back(),
                  built_for_gpu() ? "small,8,300,200,0," : "earlier");
}

TEST_F(Bench, SkipsWhatDoesNotFit) {
  if (!built_for_gpu()) GTEST_SKIP() << "needs a GPU";
  EXPECT_CONTAINS(run(program("bench") + "10000000 10000000").out, "skipped: ");
}

}  // namespace
