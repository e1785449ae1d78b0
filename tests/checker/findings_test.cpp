// What the checker finds in the mistakes and in programs/, and that it passes their sound twins.
#include <string>
#include <vector>

#include "built_program.hpp"

namespace {

std::vector<std::string> programs_in(const std::string& folder, const std::string& text) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(source_dir / folder)) {
    if (entry.path().extension() == ".cpp" && contains(read_file(entry.path()), text)) {
      names.push_back(entry.path().stem());
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

const auto by_name = [](const auto& test) { return test.param; };

using Mistakes = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(All, Mistakes, testing::ValuesIn(programs_in("src/mistakes", "")),
                         by_name);

TEST_P(Mistakes, AreCaughtAsTheDocsShow) {
  const Outcome outcome = check("src/mistakes/" + GetParam() + ".cpp");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(findings_in(outcome).size(), 1U);
  EXPECT_TRUE(contains(read_file(source_dir / "docs/mistakes.md"), "```\n" + outcome.err + "```"))
      << outcome.err;
}

TEST_P(Mistakes, AreCleanOnceMended) {
  const Outcome outcome =
      check_text(run("sed 's|.*// fix: ||' src/mistakes/" + GetParam() + ".cpp").out,
                 "-I " + quote(source_dir / "src/mistakes"));
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, "PASSED");
}

using CheckerCases = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(All, CheckerCases,
                         testing::ValuesIn(programs_in("tests/checker/programs", "CASES_MAIN")),
                         by_name);

// programs/cases.hpp explains the comments.
TEST_P(CheckerCases, EachFaultIsFoundAtItsLineAndEachTwinIsClean) {
  const std::string file = "tests/checker/programs/" + GetParam() + ".cpp";
  const BuiltProgram program(file,
                             run("sed -n 's|^// options: ||p' " + file + " | tr -d '\\n'").out);
  const Outcome outcome = program.run("");
  for (const Outcome& one : {outcome, program.run("", "--quick")}) {
    EXPECT_EQ(one.status, 1);
    EXPECT_CONTAINS(one.out, "sound twins: 0 findings\n");
    EXPECT_CONTAINS(one.out, "all cases ran\n");
    EXPECT_EQ(headings_in(one), headings_in(outcome));
  }

  auto findings = findings_in(outcome);
  const std::vector<std::string> lines = lines_of(read_file(source_dir / file));
  const auto after = [&](std::size_t i, const std::string& marker) {
    const std::size_t at = lines[i].find("// " + marker);
    return at == std::string::npos ? "" : lines[i].substr(at + 3 + marker.size());
  };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string kind = after(i, "finds: ");
    if (kind.empty()) continue;
    std::size_t code = i + 1;
    while (contains(lines[code], "// says")) ++code;
    std::string heading = file + ":" + std::to_string(code + 1);
    const auto finding = findings.extract(heading.append(": error: ").append(kind));
    EXPECT_FALSE(finding.empty()) << "missing: " << heading;
    while (finding && ++i < code) {
      EXPECT_CONTAINS(finding.mapped(), after(i, "says: "));
      EXPECT_FALSE(contains(lines[i], "says no remedy") && contains(finding.mapped(), "remedy"))
          << finding.mapped();
    }
  }
  for (const auto& [heading, text] : findings) EXPECT_EQ(heading, "") << "unexpected: " << text;
}

TEST(Checker, ARaceInOneMemoryHidesNoFaultInTheOther) {
  const Outcome outcome = check_text(
      "__global__ void k(int* out) { __shared__ int s[2]; if (blockIdx.x == 0) s[threadIdx.x] = "
      "1;\n"
      "out[threadIdx.x] = s[threadIdx.x]; }\n"
      "int main() { int* out; hipMalloc(&out, 8); k<<<2, 2>>>(out); }");
  EXPECT_CONTAINS(outcome.err, ":2: error: race on global memory");
  EXPECT_CONTAINS(outcome.err, ":2: error: uninitialised read of shared memory");
}

TEST(Checker, ARaceInAHelperNamesBothCallers) {
  const Outcome outcome =
      check_text(R"(__device__ int swap(int* at, int value) { return value ? *at = value : *at; }
    __global__ void k() { __shared__ int s[2];
      swap(s + threadIdx.x, 1);
      swap(s + 1 - threadIdx.x, 0); }
    int main() { k<<<1, 2>>>(); })");
  EXPECT_CONTAINS(outcome.err, "my program.cpp:1: error: race on shared memory");
  EXPECT_CONTAINS(outcome.err, "my program.cpp:3: called from here");
  EXPECT_CONTAINS(outcome.err, "my program.cpp:4: called from here");
}

TEST(Checker, PassesSoundCodeInManyStyles) {
  expect_clean(check("-Isrc tests/checker/programs/styles.cpp"));
}

}  // namespace
