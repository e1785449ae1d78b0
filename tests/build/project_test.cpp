// Projects that build with their own files, through kernelcheck-cc, and whose tests become checks.
#include <string>

#include "installed.hpp"

namespace {

struct Build {
  const char *name, *project, *build, *test;
};

// make cannot run from a path with a space, as the one on the PATH has.
const char* const with_cmake =
    "cmake -B 'the build' -DCMAKE_BUILD_TYPE=Release -DCMAKE_MAKE_PROGRAM=$(realpath \"$(command "
    "-v make)\") "
    "\"-DCMAKE_TOOLCHAIN_FILE=$(kernelcheck --toolchain)\" && "
    "cmake --build 'the build'";
const char* const with_ctest = "ctest --test-dir 'the build' --output-on-failure -R ";

struct Project : Installed, testing::WithParamInterface<Build> {};
INSTANTIATE_TEST_SUITE_P(
    All, Project,
    testing::Values(Build{"cuda_make", "cuda_project", "make NVCC=kernelcheck-cc tests",
                          "make -s "},
                    Build{"hip_make", "hip_project", "make HIPCC=kernelcheck-cc tests", "make -s "},
                    Build{"cuda_cmake", "cuda_project", with_cmake, with_ctest},
                    Build{"hip_cmake", "hip_project", with_cmake, with_ctest}),
    [](const auto& test) { return test.param.name; });

TEST_P(Project, APlantedRaceFailsOneTestOnly) {
  const auto [name, project, build, test] = GetParam();
  fs::copy(source_dir / "tests/build" / project, folder.path);
  const Outcome built = shell(build);
  ASSERT_EQ(built.status, 0) << built.out << built.err;
  const Outcome sound = shell(test + std::string("check"));
  EXPECT_EQ(sound.status, 0) << sound.out;
  EXPECT_EQ(sound.err, "");
  EXPECT_FALSE(contains(sound.out, "checker")) << sound.out;

  // Only the rules that kernelcheck-cc wrote say that anything depends on this header.
  ASSERT_EQ(shell(std::string("sed -i /__syncthreads/d mirror.hpp && ") + build).status, 0);
  const Outcome racy = shell(test + std::string("check_reverse 2>&1"));
  EXPECT_NE(racy.status, 0);
  EXPECT_CONTAINS(racy.out, "mirror.hpp:");
  EXPECT_CONTAINS(racy.out, "error: race on shared memory");
  EXPECT_EQ(shell(test + std::string("check_twice")).status, 0);
}

}  // namespace
