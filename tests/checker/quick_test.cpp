// --quick finds what a full check finds, and nothing that it left out causes a finding.
#include <string>
#include <vector>

#include "built_program.hpp"

namespace {

struct Large {
  std::string name;
  std::string fault;   // Empty where it has none.
  std::string result;  // Empty where work is left out.
  int status = 0;      // Without the fault.
};

void expect_faults_and_right_results(const BuiltProgram& program, const std::vector<Large>& all) {
  for (const auto& [name, fault, result, status] : all) {
    SCOPED_TRACE(name);
    const Outcome sound = program.run(quote(name), "--quick");
    EXPECT_EQ(sound.status, status) << sound.err;
    EXPECT_CONTAINS(sound.err, "this is not a full check");
    EXPECT_EQ(contains(sound.err, "work was left out"), result.empty());
    EXPECT_CONTAINS(sound.out, result.empty() ? "result " : "result " + result + "\n");
    if (fault.empty()) continue;
    const Outcome faulty = program.run(quote(name) + " bad", "--quick");
    EXPECT_EQ(faulty.status, 1);
    EXPECT_EQ(headings_in(faulty), Headings{program.heading(name, fault)});
  }
}

void expect_coverage_in_the_verdict(const BuiltProgram& program) {
  const fs::path json = program.scratch("out.json");
  const Outcome outcome = program.run("neighbours bad", "--quick --json " + quote(json));
  EXPECT_CONTAINS(outcome.err, " run unwatched, ");
  EXPECT_CONTAINS(outcome.err, "this is not a full check");
  const Json coverage = json_in(json)["coverage"];
  EXPECT_EQ(coverage["complete"], false);
  EXPECT_GT(coverage["blocks"]["watched"], 0);
  EXPECT_GT(coverage["blocks"]["run"], coverage["blocks"]["watched"]);
  EXPECT_EQ(coverage["blocks"]["left_out"], 0);
}

void expect_advice_from_a_full_check(const BuiltProgram& program) {
  const Outcome late = program.run("'cut short'", "--timeout 0.2");
  EXPECT_EQ(late.status, 4);
  EXPECT_CONTAINS(late.err, "--quick");
  const Outcome cramped = program.run("'last block'", "", "ulimit -d 300000;");
  EXPECT_EQ(cramped.status, 4);
  EXPECT_CONTAINS(cramped.err, "memory");
  EXPECT_CONTAINS(cramped.err, "--quick");
}

TEST(CheckerQuick, LargePrograms) {
  const BuiltProgram program("tests/checker/programs/large.cu");
  expect_faults_and_right_results(program,
                                  {{"last block", "global access out of bounds", "3"},
                                   {"corner", "global access out of bounds", "4"},
                                   {"neighbours", "race on global memory", "5"},
                                   {"computed indices", "global access out of bounds", "7"},
                                   {"crash", "kernel crashed", "8"},
                                   {"cut short", "global access out of bounds", "", 5},
                                   {"last piece", "global access out of bounds", "9"},
                                   {"long loop", "global access out of bounds", "2"},
                                   {"last repeat", "global access out of bounds", ""},
                                   {"after many steps", "race on global memory", ""},
                                   {"indices from repeats", "", "", 5},
                                   {"atomics", "", "8388608"}});
  expect_coverage_in_the_verdict(program);
  expect_advice_from_a_full_check(program);
}

TEST(Full, QuickOnProgramsThatUseUpTheBudget) {
  const BuiltProgram program("tests/checker/programs/large.cu");
  EXPECT_EQ(headings_in(program.run("'late kernel' bad", "--quick")),
            Headings{program.heading("late kernel", "race on shared memory")});
  EXPECT_EQ(program.run("endless", "--quick").status, 5);
}

TEST(CheckerQuick, AFailureIsNeverClean) {
  const std::string start =
      "#include <cstdlib>\n__global__ void k() {}\nint main() { k<<<1 << 30, 1024>>>(); ";
  EXPECT_EQ(check_text(start + "return 1; }", "--quick").status, 5);
  EXPECT_EQ(check_text(start + "std::abort(); }", "--quick").status, 3);
}

}  // namespace
