// What runs on the cpu platform builds on the nvidia one, and has a CUDA spelling.
#include <set>
#include <string>

#include "shell.hpp"

namespace {

const std::string includes = "#include <hip/hip_runtime.h>\n#include <hip/hip_complex.h>\n";
const std::string a_name = R"((make_)?hip[A-Z]\w*)";

std::set<std::string> printed_by(const std::string& command) {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.err, "");
  const auto lines = lines_of(outcome.out);
  return {lines.begin(), lines.end()};
}

// Read after preprocessing, since macros join the names of errors and attributes.
std::set<std::string> offered_on_the_cpu() {
  auto names =
      printed_by("printf %s " + quote(includes) +
                 " | g++ -E -dD -P -x c++ -Isrc/platform/cpu - | grep -owE " + quote(a_name));
  names.erase("hipDeviceAttribute");  // The stem of such names.
  EXPECT_EQ(names.count("hipErrorNotReady") + names.count("hipDeviceAttributeWarpSize"), 2U);
  return names;
}

TEST(Names, EveryNameOfTheCpuPlatformIsDefinedOnNvidia) {
  const auto defined = printed_by(R"(sed -nE 's/^(#define|struct|[_a-z ]*inline \w+) ()" + a_name +
                                  R"().*/\2/p' src/platform/names.h src/platform/nvidia/hip/*)");
  for (const std::string& name : offered_on_the_cpu()) EXPECT_EQ(defined.count(name), 1U) << name;
}

TEST(Names, EveryListedNameIsOnTheCpuPlatform) {
  const auto listed = printed_by("awk '$1 == \"#define\" { print $2 }' src/platform/names.h");
  const auto offered = offered_on_the_cpu();
  EXPECT_EQ(listed.count("hipMalloc"), 1U);
  for (const std::string& name : listed) EXPECT_EQ(offered.count(name), 1U) << name;
}

TEST(Names, CudaHasEveryListedName) {
  if (run("command -v nvcc").status != 0) GTEST_SKIP() << "there is no nvcc";
  std::string text = includes;
  for (const std::string& name : printed_by("grep -ow 'cuda[A-Z]\\w*' src/platform/names.h")) {
    text.append("#ifndef ").append(name).append("\nnamespace listed { using ::").append(name);
    text.append("; }\n#endif\n");
  }
  EXPECT_CONTAINS(text, "::cudaMalloc;");
  const TemporaryFolder folder;
  const Outcome outcome =
      run("nvcc -Isrc/platform/nvidia -ptx -o /dev/null " + quote(folder.write("names.cu", text)));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Names, AHeaderThatIsNotModelledSaysSo) {
  const Outcome outcome =
      run("echo '#include <hip/hiprtc.h>' | g++ -E -x c++ -Isrc/platform/cpu -");
  EXPECT_CONTAINS(outcome.err, "the cpu platform cannot model run-time compilation");
}

TEST(Names, NoHipHeaderFallsThroughToRocm) {
  const fs::path rocm = "/usr/include";
  if (!fs::exists(rocm / "hip/hip_runtime.h"))
    GTEST_SKIP() << "Debian's ROCm headers are not installed";
  for (const auto& header : fs::directory_iterator(rocm / "hip")) {
    if (header.path().extension() != ".h") continue;
    EXPECT_TRUE(fs::exists(source_dir / "src/platform/cpu/hip" / header.path().filename()))
        << header;
  }
}

}  // namespace
