// The Makefile, and use from another CMake project. All of it happens outside the checkout.
#include <gtest/gtest.h>

#include <string>

#include "shell.hpp"

namespace {

class Copy : public testing::Test {
 protected:
  Copy() {
    for (const char* name : {"Makefile", "CMakeLists.txt", "cmake", "src"}) {
      fs::copy(source_dir / name, folder.path / name, fs::copy_options::recursive);
    }
  }

  void mock(const std::string& name, const std::string& script) const {
    fs::permissions(folder.write(name, "#!/bin/sh\n" + script + "\n"), fs::perms::owner_all);
  }

  [[nodiscard]] Outcome make(const std::string& arguments = "") const {
    return run("PATH=\"$PWD:$PATH\" make " + arguments, folder.path);
  }

  void expect_consumer_works(const std::string& options) const {
    const TemporaryFolder consumer;
    fs::copy(source_dir / "tests/build/consumer", consumer.path);
    const std::string compiler = std::string(PLATFORM) == "amd" ? "CXX=hipcc " : "";
    const Outcome outcome =
        run(compiler + "cmake -B build " + options + " && cmake --build build && build/app",
            consumer.path);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_CONTAINS(outcome.out, "1 4 2 5 3 6");
    EXPECT_EQ(run("find build -path '*.dir/*.o' | wc -l", consumer.path).out, "1\n");
  }

  TemporaryFolder folder;
};

using Make = Copy;

TEST_F(Make, BuildsAndRunsWithoutAGpu) {
  const Outcome outcome = make("run PLATFORM=cpu ARGS='3 4 --tile 2'");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_CONTAINS(outcome.out, "-std=c++17 -O2 src/main.cpp -o exe");
  EXPECT_CONTAINS(outcome.out, "3 x 4 floats");
}

TEST_F(Make, FollowsTheGpuThatIsPresent) {
  for (const char* compiler : {"g++", "nvcc", "hipcc"}) mock(compiler, "touch exe");
  mock("rocminfo", "exit 1");
  mock("nvidia-smi", "exit 1");
  EXPECT_CONTAINS(make("CXX=g++").out, "platform: cpu\ng++ ");
  EXPECT_EQ(make("CXX=g++").out, "platform: cpu\n");
  mock("nvidia-smi", "echo 'GPU 0: a card'");
  EXPECT_CONTAINS(make().out, "platform: nvidia\nnvcc -x cu -arch=native ");
  EXPECT_CONTAINS(make("ARCH=sm_80").out, "-arch=sm_80 ");
  mock("rocminfo", "echo '  Name:  gfx90a'");
  EXPECT_CONTAINS(make().out, "platform: amd\nhipcc ");
  EXPECT_CONTAINS(make("PLATFORM=intel").err, "must be amd, nvidia or cpu");
}

TEST_F(Make, ArgumentsAndFileNamesStayText) {
  mock("compiler", R"(printf '#!/bin/sh\nprintf "[%%s]" "$@"' >exe; chmod +x exe)");
  const Outcome outcome =
      make("run PLATFORM=cpu CXX=compiler " + quote("ARGS='a b' $(shell touch x) `y`;*"));
  EXPECT_CONTAINS(outcome.out, "[a b][$(shell][touch][x)][`y`;*]");
  EXPECT_CONTAINS(make("check " + quote("FILE=$(shell touch x) it's.cpp")).err,
                  "'$(shell touch x) it's.cpp' is not a file");
  EXPECT_FALSE(fs::exists(folder.path / "x"));
}

TEST_F(Make, CheckTakesAFileArgumentsAndInput) {
  const fs::path file = folder.write(
      "my program.cpp", "int main(int, char** argv) { printf(\"%s %c\", argv[1], getchar()); }");
  const Outcome outcome = run("echo y | make check ARGS=x FILE=" + quote(file), folder.path);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_CONTAINS(outcome.out, "x y");
}

using Consumer = Copy;

TEST_F(Consumer, FindPackage) {
  if (!device_present()) GTEST_SKIP() << "built for a GPU, and there is none";
  const fs::path prefix = folder.path / "prefix";
  ASSERT_EQ(run("cmake --install " + quote(binary_dir) + " --prefix " + quote(prefix)).status, 0);
  expect_consumer_works("-DCMAKE_PREFIX_PATH=" + quote(prefix));
}

TEST_F(Consumer, FetchContent) {
  if (!device_present()) GTEST_SKIP() << "built for a GPU, and there is none";
  ASSERT_EQ(
      run("git init -b main && git add . && git -c user.name=test -c user.email= commit -m copy",
          folder.path)
          .status,
      0);
  expect_consumer_works("-DDYNAMIC_SHARED_PLATFORM=" PLATFORM " -DGIT_URL=" +
                        quote("file://" + folder.path.string()));
}

}  // namespace
