// The checker, through the Makefile.
#include <string>

#include "checkout.hpp"

namespace {

using MakeCheck = Checkout;

TEST_F(MakeCheck, TakesAFileArgumentsAndInput) {
  const fs::path file = folder.write(
      "my program.cpp", "int main(int, char** argv) { printf(\"%s %c\", argv[1], getchar()); }");
  const Outcome outcome = shell("echo y | make check ARGS=x FILE=" + quote(file));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_CONTAINS(outcome.out, "x y");
}

TEST_F(MakeCheck, AFileNameStaysText) {
  EXPECT_CONTAINS(make("check " + quote("FILE=$(shell touch x) it's.cpp")).err,
                  "'$(shell touch x) it's.cpp' is not a file");
  EXPECT_FALSE(fs::exists(folder.path / "x"));
}

TEST_F(MakeCheck, BuildsACopyOfAMistakeThatLiesElsewhere) {
  const TemporaryFolder elsewhere;
  const fs::path copy =
      elsewhere.write("mine.cpp", read_file(source_dir / "src/mistakes/no_barrier.cpp"));
  EXPECT_CONTAINS(make("check FILE=" + quote(copy)).err,
                  "mine.cpp:10: error: race on shared memory");
}

TEST(UnderTheChecker, TheLessonsAreSoundAtRaggedEdges) {
  const Outcome outcome =
      run(shared_checker_build + " make lessons PLATFORM=cpu ARCH=gfx942 ARGS='70 45 --tile 20'");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_CONTAINS(outcome.out, "a warp has 64 lanes");
}

TEST(UnderTheChecker, TheSampleIsSoundAndFreeOfConflictsOnGfx942) {
  const Outcome outcome = run(shared_checker_build + " make check ARCH=gfx942 ARGS='130 70'");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_CONTAINS(outcome.out, "shared load, 4 bytes, 2 passes per warp (best 2)");
}

}  // namespace
