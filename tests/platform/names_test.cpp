// What runs on the cpu platform builds on the nvidia one, and has a CUDA spelling.
#include <set>
#include <string>

#include "shell.hpp"

namespace {

std::set<std::string> names_in(const std::string& files) {
  const auto lines =
      lines_of(run("cat " + files + " | sed 's|//.*||' | grep -owE '(make_)?hip[A-Z]\\w*'").out);
  return {lines.begin(), lines.end()};
}

TEST(Names, EveryCallOfTheCpuPlatformIsMappedToCuda) {
  const auto mapped = names_in("src/platform/names.h src/platform/nvidia/hip/*");
  const auto offered = names_in("src/platform/cpu/hip/detail/*");
  EXPECT_GT(offered.size(), 150U);
  for (const std::string& name : offered) {
    const bool is_stem = name == "hipDeviceAttribute";  // Of the names that a macro joins.
    EXPECT_TRUE(is_stem || mapped.count(name) > 0) << name;
  }
}

TEST(Names, NoHipHeaderFallsThroughToRocm) {
  const Outcome outcome =
      run("echo '#include <hip/hiprtc.h>' | g++ -E -x c++ -Isrc/platform/cpu -");
  EXPECT_CONTAINS(outcome.err, "the cpu platform cannot model run-time compilation");
  for (const std::string& header : lines_of(run("cd /usr/include/hip && ls *.h").out)) {
    EXPECT_TRUE(fs::exists(source_dir / "src/platform/cpu/hip" / header)) << header;
  }
}

}  // namespace
