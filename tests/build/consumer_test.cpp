// Use from another CMake project, through find_package and through a git URL.
#include <gtest/gtest.h>

#include <string>

#include "checkout.hpp"
#include "shell.hpp"

namespace {

bool installed(const std::string& command) {
  return run("command -v " + command).status == 0;
}

// The parameter says whether the project comes from a git URL.
class Consumer : public Checkout, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    fs::copy(source_dir / "tests/build/consumer", folder.path / "app");
    const bool by_git = GetParam();
    const Outcome outcome = shell(
        by_git ? "git init -b main && git add . && git -c user.name=test -c user.email= commit -m a"
               : "cmake -B own -DBUILD_TESTING=OFF -DDYNAMIC_SHARED_PLATFORM=cpu && "
                 "cmake --install own --prefix first && mv first moved");
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    route = by_git ? R"("-DGIT_URL=file://$PWD")" : R"("-DCMAKE_PREFIX_PATH=$PWD/moved")";
  }

  void edit(const std::string& script) const {
    ASSERT_EQ(shell("sed -i " + quote(script) + " app/CMakeLists.txt").status, 0);
  }

  // Returns what CMake printed.
  [[nodiscard]] std::string configure(const std::string& options = "") const {
    const Outcome outcome = shell("cmake -S app -B build " + route + " " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return outcome.out;
  }

  void build() const {
    const Outcome outcome = shell("cmake --build build");
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }

  void expect_device_code(const std::string& section) const {
    EXPECT_CONTAINS(shell("readelf -SW build/app").out, section);
    EXPECT_FALSE(contains(shell("nm -C build/app").out, "hip_cpu"));
  }

  // Builds the program again, by the line that docs/library.md gives for this compiler.
  void build_without_cmake(const std::string& compiler, const std::string& options = "") const {
    if (GetParam()) return;  // Nothing is installed.
    const std::string line = "sed -n '/^    " + compiler + " /s,PREFIX,../moved,gp' " +
                             quote(source_dir / "docs/library.md");
    const Outcome outcome = shell("line=$(" + line + ") && cd app && $line -o plain " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }

  std::string route;
};

INSTANTIATE_TEST_SUITE_P(By, Consumer, testing::Bool(),
                         [](const auto& test) { return test.param ? "GitUrl" : "FindPackage"; });

TEST_P(Consumer, PlainCxxFollowsTheGpuThatIsPresent) {
  const bool on_gpu = built_for_gpu() && device_present();
  if (!on_gpu) hide_gpus();
  const bool on_amd = on_gpu && std::string(PLATFORM) == "amd";
  EXPECT_CONTAINS(configure(on_amd ? "-DCMAKE_CXX_COMPILER=hipcc" : ""),
                  on_gpu ? "platform: " PLATFORM : "kernels are emulated");
  build();
  EXPECT_CONTAINS(shell("build/app").out, "1 4 2 5 3 6");
  EXPECT_EQ(shell("find build -path '*.dir/*.o' | wc -l").out, "1\n");
  build_without_cmake("g++");
}

TEST_P(Consumer, HipccGetsDeviceCodeWithNoGpuUnlessToldOtherwise) {
  if (!installed("hipcc")) GTEST_SKIP() << "needs hipcc";
  hide_gpus();
  EXPECT_CONTAINS(configure("-DCMAKE_CXX_COMPILER=hipcc -DCMAKE_CXX_FLAGS=--offload-arch=gfx90a"),
                  "platform: amd");
  build();
  expect_device_code(".hip_fatbin");
  build_without_cmake("hipcc", "--offload-arch=gfx90a");
  EXPECT_CONTAINS(configure("-DDYNAMIC_SHARED_PLATFORM=cpu"), "platform: cpu");
  EXPECT_CONTAINS(configure(), "platform: cpu");
}

TEST_P(Consumer, CudaGetsDeviceCodeWithNoGpuAndKeepsItsOwnHipHeaders) {
  if (!installed("nvcc")) GTEST_SKIP() << "needs nvcc";
  hide_gpus();
  EXPECT_CONTAINS(configure(), "platform: cpu");

  // One route enables CUDA before it finds the library, and the other only afterwards.
  edit(GetParam() ? "s/LANGUAGES CXX/& CUDA/" : "s/^if(DYNAMIC_SHARED_PLATFORM.*/if(TRUE)/");
  edit("s/ native)/ 80)/");
  EXPECT_CONTAINS(configure(), "platform: nvidia");
  build();
  expect_device_code(".nv_fatbin");
  build_without_cmake("nvcc");

  ASSERT_EQ(
      shell("mkdir -p app/own/hip && echo '#error own headers' >app/own/hip/hip_runtime.h").status,
      0);
  edit(
      "$a add_library(own INTERFACE)\\n"
      "target_include_directories(own SYSTEM INTERFACE own)\\n"
      "target_link_libraries(app PRIVATE own)");
  EXPECT_CONTAINS(shell("cmake --build build").err, "#error own headers");
}

}  // namespace
