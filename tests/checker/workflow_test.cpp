// Working with a finding: allowing it, choosing kernels, reports, the debugger, and tight limits.
#include <string>

#include "built_program.hpp"

namespace {

const std::string workflow = "tests/checker/programs/workflow.cu";

void expect_allowed_lines(const BuiltProgram& program) {
  EXPECT_EQ(program.run("allowed").status, 0);
  const Outcome outcome = program.run("'allowed in part'");
  EXPECT_EQ(headings_in(outcome).size(), 2U) << outcome.err;
  EXPECT_CONTAINS(outcome.err, "error: uninitialised read of shared memory");
  EXPECT_CONTAINS(outcome.err, program.heading("in a string", "race on global memory"));
  EXPECT_CONTAINS(outcome.out + outcome.err, "1 allowed");
}

void expect_chosen_kernels(const BuiltProgram& program) {
  const std::string race = program.heading("read", "race on shared memory");
  EXPECT_EQ(headings_in(program.run("both")).size(), 2U);
  EXPECT_EQ(headings_in(program.run("race", "--kernel reverse")), Headings{race});
  EXPECT_EQ(headings_in(program.run("both", "--kernel over*")),
            Headings{program.heading("overrun", "global access out of bounds")});
  EXPECT_EQ(program.run("sound", "--kernel nosuch").status, 2);
}

void expect_verdict_to_outlive_the_program(const BuiltProgram& program) {
  EXPECT_EQ(program.run("_exit").status, 1);
  for (const auto& [name, status] : {std::pair("exec", 1), {"'sound exec'", 0}}) {
    const Outcome outcome = program.run(name);
    EXPECT_EQ(outcome.status, status);
    EXPECT_CONTAINS(outcome.out, "replaced\n");
  }
}

void expect_streams(const BuiltProgram& program) {
  EXPECT_EQ(program.run("streams", "", "ulimit -d 400000;").status, 0);
  EXPECT_EQ(program.run("'legacy stream'").status, 0);
  EXPECT_EQ(headings_in(program.run("'default stream'")),
            Headings{program.heading("fill", "race on global memory")});
}

void expect_leaks(const BuiltProgram& program) {
  EXPECT_EQ(program.run("leak").status, 0);
  EXPECT_EQ(program.run("sound", "--leaks").status, 0);
  const Outcome outcome = program.run("leak", "--leaks");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err, program.heading("large leak", "memory leak"));
}

void expect_tight_limits(const BuiltProgram& program) {
  for (const std::string limit : {"ulimit -v 4000000;", "ulimit -d 4000000;"}) {
    SCOPED_TRACE(limit);
    EXPECT_EQ(program.run("sound", "", limit).status, 0);
    EXPECT_EQ(headings_in(program.run("both", "--quick", limit)).size(), 2U);
    const Outcome huge = program.run("huge", "", limit);
    EXPECT_EQ(huge.status, 0) << huge.err;
    EXPECT_EQ(huge.out, "cudaErrorMemoryAllocation\n");
  }
}

void expect_sarif(const BuiltProgram& program) {
  const fs::path file = program.scratch("out.sarif");
  EXPECT_EQ(program.run("race", "--sarif " + quote(file)).status, 1);
  const Json sarif = json_in(file);
  EXPECT_EQ(sarif["version"], "2.1.0");
  const Json result = sarif["runs"][0]["results"][0];
  const Json place = result["locations"][0]["physicalLocation"];
  EXPECT_EQ(place["artifactLocation"]["uri"], workflow);
  EXPECT_EQ(place["region"]["startLine"].dump(), program.line("read"));
  EXPECT_EQ(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"].dump(),
            program.line("write"));
  EXPECT_CONTAINS(result["message"]["text"].get<std::string>(), "put __syncthreads() between");
  EXPECT_CONTAINS(sarif["runs"][0]["tool"]["driver"]["rules"][0]["help"]["text"].get<std::string>(),
                  "race on shared memory");
  EXPECT_EQ(sarif["runs"][0]["automationDetails"]["id"],
            "kernelcheck/out.sarif/" + program.scratch("program").string() + " race/");
}

TEST(CheckerWorkflow, OptionsOfOneProgram) {
  const BuiltProgram program(workflow, "--default-stream per-thread");
  expect_allowed_lines(program);
  expect_chosen_kernels(program);
  expect_verdict_to_outlive_the_program(program);
  expect_streams(program);
  expect_leaks(program);
  expect_tight_limits(program);
  expect_sarif(program);
}

TEST(CheckerWorkflow, AForkedChildsFindingCountsAndALeakGetsALine) {
  const TemporaryFolder folder;
  const Outcome outcome = check(workflow + " --json " + quote(folder.path / "out") + " -- fork");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(json_in(folder.path / "out")["findings"][0]["kind"], "global access out of bounds");
  EXPECT_CONTAINS(outcome.out, "never freed");
}

TEST(CheckerWorkflow, GdbStopsInTheUsersFrame) {
  if (run("command -v gdb").status != 0) GTEST_SKIP() << "there is no gdb";
  const Outcome outcome = run("printf '%s\\n' frame 'p threadIdx.x' 'p mirrored' 'p tile' | " +
                              kernelcheck + "--gdb " + workflow + " -- race");
  EXPECT_CONTAINS(outcome.out, "*out = tile[mirrored];");
  EXPECT_CONTAINS(outcome.out, "$1 = 3\n");
  EXPECT_CONTAINS(outcome.out, "$2 = 0\n");
  EXPECT_CONTAINS(outcome.out, "$3 = {40, 41, 42, 43}\n");
}

TEST(CheckerWorkflow, TerminatingTheCheckerEndsTheProgramAndWritesTheReport) {
  const TemporaryFolder folder;
  const Outcome outcome = run("mkfifo pid; " + kernelcheck + quote(source_dir / workflow) +
                                  " --json out -- sleep >pid & { read -r program; kill $!; timeout "
                                  "20 cat; } <pid && wait $!",
                              folder.path);
  EXPECT_EQ(outcome.status, 130);
  EXPECT_EQ(json_in(folder.path / "out")["finished"], false);
}

TEST(CheckerWorkflow, AnExecutableIsRefusedInOneLine) {
  const Outcome executable = check("/bin/sh");
  EXPECT_EQ(executable.status, 2);
  EXPECT_EQ(lines_of(executable.err).size(), 1U) << executable.err;
}

}  // namespace
