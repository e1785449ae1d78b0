// The checker's findings and counts, on the mistakes, the project's own kernels and checker/.
#include <gtest/gtest.h>

#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "shell.hpp"

namespace {

Outcome check(const fs::path& file, const std::string& arguments = "") {
  return run("CHECKER_BUILD_DIR=" + quote(binary_dir / "checker") +
             " bash src/checker/driver/kernelcheck " + quote(file) + " -- " + arguments);
}

Outcome check_text(const std::string& text) {
  const TemporaryFolder folder;
  return check(folder.write("my program.cpp", text));
}

void expect_clean(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_EQ(outcome.err, "");
  EXPECT_CONTAINS(outcome.out, "checker: 0 findings");
}

// file:line of the first line that holds `code`.
std::string where(const std::string& file, const std::string& code) {
  const std::vector<std::string> lines = lines_of(read_file(source_dir / file));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (contains(lines[i], code)) return file + ":" + std::to_string(i + 1);
  }
  return file + " lacks " + code;
}

std::multiset<std::string> findings_in(const Outcome& outcome) {
  std::multiset<std::string> findings;
  for (const std::string& line : lines_of(outcome.err)) {
    if (contains(line, ": error: ")) findings.insert(line);
  }
  return findings;
}

struct Mistake {
  std::string name, finding, code;
  [[nodiscard]] std::string file() const { return "src/mistakes/" + name + ".cpp"; }
};

class Mistakes : public testing::TestWithParam<Mistake> {};
INSTANTIATE_TEST_SUITE_P(
    All, Mistakes,
    testing::Values(
        Mistake{"size_forgotten", "shared access out of bounds", "] = in["},
        Mistake{"elements_not_bytes", "shared access out of bounds", "] = in["},
        Mistake{"padding_not_counted", "shared access out of bounds", "] = in["},
        Mistake{"no_barrier", "race on shared memory", "] = in["},
        Mistake{"return_before_barrier", "barrier not reached by every thread", "__syncthreads"},
        Mistake{"aliased_arrays", "", ""},
        Mistake{"misaligned_array", "misaligned access", "] = in["},
        Mistake{"uninitialised_read", "uninitialised read of shared memory", "] += in["},
        Mistake{"static_overrun", "shared access out of bounds", "] = in["},
        Mistake{"no_opt_in", "launch refused", "hipLaunchKernelGGL"}),
    [](const auto& test) { return test.param.name; });

TEST_P(Mistakes, AreCaughtAsTheDocsShow) {
  const Mistake& mistake = GetParam();
  const Outcome outcome = check(mistake.file());
  EXPECT_EQ(outcome.status, 1);
  if (mistake.finding.empty()) {
    EXPECT_CONTAINS(outcome.out, "wrong elements: 1023\nFAILED");
    EXPECT_EQ(outcome.err, "");
  } else {
    EXPECT_EQ(findings_in(outcome), std::multiset<std::string>{where(mistake.file(), mistake.code) +
                                                               ": error: " + mistake.finding});
    EXPECT_TRUE(contains(read_file(source_dir / "docs/mistakes.md"), outcome.err)) << outcome.err;
  }
}

TEST_P(Mistakes, AreCleanOnceMended) {
  const Outcome outcome = check_text(run("sed 's|.*// fix: ||' " + GetParam().file()).out);
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, "PASSED");
}

TEST(Checker, FindsEachFaultOnceAtItsLine) {
  const std::string file = "tests/checker/faulty.cpp";
  const std::string marker = "// finds: ";
  const std::vector<std::string> lines = lines_of(read_file(source_dir / file));
  std::multiset<std::string> expected;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::size_t at = lines[i].find(marker);
    if (at == std::string::npos) continue;
    std::string finding = file + ":" + std::to_string(i + 2) + ": error: ";
    expected.insert(finding.append(lines[i], at + marker.size()));
  }
  const Outcome outcome = check(file);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(findings_in(outcome), expected);
}

TEST(Checker, PassesSoundCode) {
  expect_clean(check("tests/checker/sound.cpp"));
}
TEST(Checker, PassesEveryLibraryKernel) {
  expect_clean(check("tests/checker/library.cpp"));
}
TEST(Checker, PassesEveryLessonAtRaggedEdges) {
  expect_clean(check("src/lessons/main.cpp", "70 45 --tile 20"));
}

TEST(Checker, PassesTheSample) {
  const Outcome outcome = check("src/main.cpp");
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, where("src/main.cpp", "= tile[") +
                                   ": shared load, 4 bytes, 1 pass per warp (best 1)");
}

TEST(Checker, TakesAlignasAfterShared) {
  expect_clean(
      check_text("__global__ void k() { __shared__ alignas(sizeof(float4)) char a[16]; a[15] = 1; "
                 "}\nint main() { k<<<1, 1>>>(); }"));
}

TEST(Checker, RefusesByNameWhatItCannotModel) {
  const Outcome missing =
      check_text("__global__ void k(int* p) { atomicAdd(p, 1); __shfl_down(*p, 1); }");
  EXPECT_NE(missing.status, 0);
  EXPECT_CONTAINS(missing.err, "__shfl_down");
  EXPECT_CONTAINS(missing.err, "atomicAdd");
  const Outcome assembly =
      check_text("\n__global__ void k() {\n  asm volatile(\"nop\");\n}\nint main() {}");
  EXPECT_NE(assembly.status, 0);
  EXPECT_CONTAINS(assembly.err,
                  "my program.cpp:3: error: the checker cannot model inline assembly");
}

TEST(Library, OtherElementTypesFailToCompile) {
  for (const char* type : {"float3", "std::unique_ptr<int>"}) {
    const Outcome outcome = check_text(
        std::string(
            "#include <dynamic_shared/transpose.hpp>\nint main() { dynamic_shared::transpose<") +
        type + ">(nullptr, nullptr, 1, 1); }");
    EXPECT_EQ(findings_in(outcome).size(), 1U);
    EXPECT_CONTAINS(outcome.err, "needs a trivially copyable element of 1, 2, 4, 8 or 16 bytes");
  }
}

// Each row of the file is an H100's count for one load, in which lane L reads element
// (L % modulus) / divisor * stride. Here row n becomes line 1000 + n of a kernel.
TEST(Checker, CountsThePassesThatHardwareCounted) {
  const std::vector<std::string> rows =
      lines_of(read_file(source_dir / "tests/checker/h100_bank_passes.csv"));
  ASSERT_EQ(rows.size(), 76U);
  std::ostringstream program;
  program << "template <int n> struct alignas(n) Bytes { char b[n]; };\n"
             "__global__ void k() { extern __shared__ char memory[]; const int L = threadIdx.x;\n"
             "if (L == 0) memset(memory, 0, 49152); __syncthreads();\n#line 1001\n";
  std::vector<std::string> expected;
  for (std::size_t n = 1; n < rows.size(); ++n) {
    int bytes = 0, stride = 0, divisor = 0, modulus = 0, passes = 0;
    ASSERT_EQ(std::sscanf(rows[n].c_str(), "%d,%d,%d,%d,%d", &bytes, &stride, &divisor, &modulus,
                          &passes),
              5);
    program << "{ auto v = ((Bytes<" << bytes << ">*)memory)[L % " << modulus << " / " << divisor
            << " * " << stride << "]; }\n";
    expected.push_back(std::to_string(1000 + n) + ": shared load, " + std::to_string(bytes) +
                       (bytes == 1 ? " byte, " : " bytes, ") + std::to_string(passes) + " pass");
  }
  const Outcome outcome = check_text(program.str() + "}\nint main() { k<<<1, 32, 49152>>>(); }");
  expect_clean(outcome);
  for (const std::string& line : expected) EXPECT_CONTAINS(outcome.out, line);
}

TEST(Checker, PassesEveryLessonWithTheCountsThatTheTutorialStates) {
  const Outcome outcome = check("src/lessons/main.cpp", "64 64 --tile 64");
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, where("src/lessons/02_naive.hpp", "] = in[") +
                                   ": global store, 4 bytes, 32 sectors per warp (best 4)");
  EXPECT_CONTAINS(outcome.out, where("src/lessons/05_dynamic_tile.hpp", "= tile[") +
                                   ": shared load, 4 bytes, 32 passes per warp (best 1)");
  const std::string real = outcome.out + check("src/main.cpp", "64 64").out;
  for (const std::string& line : lines_of(read_file(source_dir / "docs/tutorial.md"))) {
    if (line.rfind("src/", 0) == 0) {
      EXPECT_CONTAINS(real, line);
    }
  }
}

}  // namespace
