// kernelcheck as a command: what it builds and refuses, its options, and its exit statuses.
#include <string>
#include <utility>

#include "check.hpp"

namespace {

const std::string racy = R"(__global__ void k(int* out) {
  __shared__ int column[32][32];
  column[threadIdx.x][0] = 1;
  out[threadIdx.x] = column[0][0];
}
int main() { int* out; hipMalloc(&out, 128); k<<<1, 32>>>(out); }
)";

TEST(CheckerCommand, TakesCudaAndEveryLaunchSpelling) {
  const Outcome outcome = check_text(R"(#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include "device_launch_parameters.h"
__managed__ int total;
struct Pair { int a, b; };
struct Owner {
  int* value;
  Owner() { cudaMallocManaged(&value, sizeof *value); *value = 1; }
  Owner(const Owner&) : Owner() {}
  ~Owner() { cudaFree(value); }
};
template <bool small> __global__ void k() { atomicAdd(&total, small); }
__global__ void one() { extern float __shared__ unused[]; __shared__ alignas(16) char a[16]; a[15] = 1; total += a[15]; }
__global__ void pair(Pair p, int* none, int more = 1) { total += p.b * more + (none != nullptr); }
__global__ void owner(Owner o) { total += __half2int_rn(__int2half_rn(*o.value)); }
template <typename F> __global__ void apply(F f) { f(); }
auto pick(int) { return one; }
int link;
__global__ void odd_syntax() {
  __shared__ union { int i[4]; float f[4]; } u;
  struct Two { int v[2]; } two = {{1, 2}};
  const auto [a, b] = Pair{1, 2};
  int w[2] = {a, b};
  for (int i = 0; a * w[i] < 2; ++i) u.i[0] = two.v[i];
  total += u.i[0];
}
int main() {
  constexpr int n = 3;
  k<n<1<<4><<<1, 1>>>();
  pick(0)<<<1, 1>>>();
  if (link) ; else(*odd_syntax)<<<1, 1>>>();
  one << <1, 1 >> > ();
  n > 0 ? one<<<1, 1, 0, 0>>>() : one<<<1, 1, 0, NULL>>>();
  pair<<<{1, 1}, 1>>>({0, 1}, NULL, 1);
  pair<<<1, 1>>>(Pair{0, 1}, nullptr);
  owner<<<1, 1>>>(Owner());
  apply<<<1, 1>>>([] __device__ () { for (int i = 0; i < 1; ++i) atomicAdd(&total, 1); });
  cudaLaunchKernel((void*)one, 1, 1, nullptr, 0, 0);
  cudaError_t status = cudaDeviceSynchronize();
  printf("%d %s\n", total, cudaGetErrorName(status));
})",
                                     "", "my program.cu");
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, "10 cudaSuccess\n");
}

TEST(CheckerCommand, BuildsSeveralFilesWithACompilersOptions) {
  const TemporaryFolder folder;
  static_cast<void>(
      folder.write("c.c", "#include <stdlib.h>\nint* two(void) { return malloc(8); }"));
  fs::create_directory(folder.path / "my headers");
  static_cast<void>(folder.write("my headers/k.cuh", "void launch(int* out);\n"));
  static_cast<void>(folder.write(
      "k.cu",
      "__global__ void k(int* out) { out[N] = 1; }\nvoid launch(int* out) { k<<<1, 1>>>(out); }"));
  static_cast<void>(folder.write("main.cpp", R"(#include <cuda_runtime.h>
    #include <k.cuh>
    extern "C" int* two(); consteval int bytes() { return 8; }
    int main(int, char** argv) { int* out; cudaMalloc(&out, bytes()); launch(out); cudaFree(out + 1); puts(argv[1]); free(two()); })"));
  const Outcome outcome = check(
      "-I 'my headers' -DN=2 -std=c++20 -lm -lcudart k.cu main.cpp c.c -- '--a b'", folder.path);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.out, "--a b\n");
  EXPECT_CONTAINS(outcome.err, "k.cu:1: error: global access out of bounds");
  EXPECT_CONTAINS(outcome.err, "main.cpp:4: error: API call misused");
}

TEST(CheckerCommand, GivesTheSameFindingsHoweverTheFileIsSaved) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : racy) windows += c == '\n' ? "\r\n" : std::string(1, c);
  const Outcome plain = check_text(racy, "--banks");
  const Outcome saved = check_text(windows, "--banks");
  EXPECT_CONTAINS(plain.err, "my program.cpp:4: error: race on shared memory");
  EXPECT_CONTAINS(plain.out, "32 passes per warp (best 1)\n  bank of each lane: 0 0 0 ");
  EXPECT_EQ(saved.err, plain.err);
  EXPECT_EQ(saved.out, plain.out);
}

TEST(CheckerCommand, NamesStayTextInJsonAndPictures) {
  const TemporaryFolder folder;
  const fs::path file = folder.write("<a>&\"\\\t\n$(x)\xC3\xA9\xFF.cpp", racy);
  EXPECT_EQ(check("--json out.json --picture=out.svg " + quote(file), folder.path).status, 1);
  const Json json = json_in(folder.path / "out.json");
  EXPECT_EQ(json["findings"][0]["file"], "<a>&\"\\\t\n$(x)\xC3\xA9\xEF\xBF\xBD.cpp");
  EXPECT_EQ(json["findings"][0]["kind"], "race on shared memory");
  EXPECT_EQ(json["findings"][0]["line"], 4);
  EXPECT_EQ(json["counts"][0]["cost"], 32);
  EXPECT_EQ(json["counts"][0]["best"], 1);
  const std::string picture = read_file(folder.path / "out.svg");
  EXPECT_CONTAINS(picture, ">&lt;a&gt;&amp;\"\\");
  EXPECT_CONTAINS(picture, ">shared store, 4 bytes, 32 passes per warp (best 1)<");
}

TEST(CheckerCommand, BadUsageExitsWith2AndNamesTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "name a HIP or CUDA source file"},
      {"none.cpp", "'none.cpp' is not a file"},
      {"src/main.cpp --fast", "unknown option '--fast'"},
      {"src/main.cpp --arch", "--arch needs a value"},
      {"src/main.cpp --arch gfx1", "no model of 'gfx1'"},
      {"src/main.cpp --timeout 0", "positive number"},
      {"src/main.cpp --json none/x.json", "cannot write"},
      {"--json src/main.cpp src/main.cpp", "is a source file"},
      {"src/main.cpp -lcufft", "cannot model vendor libraries"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = check(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_CONTAINS(outcome.err, cause);
  }
  EXPECT_CONTAINS(check("--help").out, "usage: kernelcheck");
  EXPECT_EQ(check("--version").out, "kernelcheck " VERSION "\n");
}

TEST(CheckerCommand, ACompileErrorShowsTheUsersLine) {
  const Outcome outcome =
      check_text("__global__ void k(int*) {}\nint main() {\n  k<<<1, 1>>>(1.5);\n}");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_CONTAINS(outcome.err, "my program.cpp:3:15: error: cannot initialize a parameter");
  EXPECT_CONTAINS(outcome.err, "  k<<<1, 1>>>(1.5);\n");
}

TEST(CheckerCommand, RefusesByNameWhatIsOutOfScope) {
  const std::pair<const char*, std::string> cases[] = {
      {"__global__ void k() { k<<<1, 1>>>(); }", "launches from kernels"},
      {"int main() { cudaArray_t array; }", "textures"},
      {"#include <hip/texture_types.h>", "textures"},
      {"int main() { cudaGraph_t graph; }", "graphs"},
      {"__global__ void k() { __builtin_amdgcn_s_getpc(); }",
       "the builtin __builtin_amdgcn_s_getpc"},
      {"#include <cute/tensor.hpp>", "CUTLASS (<cute/tensor.hpp>)"},
      {"int main() { cudaDeviceEnablePeerAccess(1, 0); }", "several GPUs"},
      {"#include <cufft.h>", "vendor libraries (<cufft.h>)"}};
  for (const auto& [line, feature] : cases) {
    const Outcome outcome = check_text(std::string("\n") + line, "", "a.cu");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.err, "a.cu:2: error: the checker cannot model " + feature + "\n");
  }
}

TEST(CheckerCommand, AProgramThatFailsByItselfExitsWith3) {
  const Outcome failed = check_text("int main() { return 1; }");
  EXPECT_EQ(failed.status, 3);
  EXPECT_CONTAINS(failed.out, "no kernel was launched");
  const Outcome crashed = check_text("int main(int argc, char**) {\n  assert(argc == 0);\n}");
  EXPECT_EQ(crashed.status, 3);
  EXPECT_CONTAINS(crashed.err, "my program.cpp:2: the program crashed in host code");
}

TEST(CheckerCommand, AKernelCalledThroughAPointerIsAFinding) {
  const Outcome outcome = check_text("__global__ void k() {}\nint main() {\n  auto f = k; f();\n}");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err, "my program.cpp:3: error: kernel called without a launch");
}

TEST(CheckerCommand, NeitherAFoldersNameNorAnEndingsCaseMatters) {
  const TemporaryFolder folder;
  fs::create_directories(folder.path / "include/c++");
  const fs::path calls_host =
      folder.write("include/c++/a.cu", "int f() { return 1; }\n__global__ void k() { f(); }");
  EXPECT_CONTAINS(check(quote(calls_host)).err, "a.cu:2:23: error: ");
  expect_clean(check_text("int main() { return cudaDeviceSynchronize(); }", "", "KERNEL.CU"));
}

TEST(CheckerCommand, ATemporaryFolderThatCannotBeWrittenIsNamed) {
  const Outcome outcome = run("TMPDIR=/none " + kernelcheck + "src/main.cpp");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_CONTAINS(outcome.err, "cannot write in '/none'");
}

// The signal goes to the whole group, as a terminal's does.
TEST(CheckerCommand, CtrlCEndsTheFirstBuildAndLeavesNothing) {
  const TemporaryFolder folder;
  const Outcome outcome = run("CHECKER_BUILD_DIR=cache timeout --preserve-status -s INT 1 bash " +
                                  quote(source_dir / "src/checker/driver/kernelcheck") + " a.cu",
                              folder.path);
  EXPECT_EQ(outcome.status, 130);
  EXPECT_TRUE(fs::is_empty(folder.path / "cache"));
}

TEST(CheckerCommand, TheTimeLimitAndCtrlCSayWhereTheProgramWas) {
  const std::string endless = R"(#include <csignal>
    __global__ void endless() {
      for (int i = 0; i < 2; i *= 2) continue;
    }
    int main(int argc, char**) {
      sigevent ctrl_c{{}, SIGINT, SIGEV_SIGNAL};
      timer_t timer;
      timer_create(CLOCK_MONOTONIC, &ctrl_c, &timer);
      const itimerspec soon{{}, {0, 200000000}};
      if (argc > 1) timer_settime(timer, 0, &soon, nullptr);
      endless<<<1, 1>>>();
    })";
  const Outcome late = check_text(endless, "--timeout 0.5");
  EXPECT_EQ(late.status, 4);
  EXPECT_CONTAINS(
      late.err,
      "my program.cpp:3: out of time in kernel endless, block (0, 0, 0), thread (0, 0, 0)");
  const Outcome interrupted = check_text(endless, "-- now");
  EXPECT_EQ(interrupted.status, 130);
  EXPECT_CONTAINS(interrupted.err, "my program.cpp:3: interrupted in kernel endless");
}

TEST(CheckerCommand, WorksFromAMovedPrefix) {
  const TemporaryFolder folder;
  static_cast<void>(folder.write("a.cpp", racy));
  const Outcome outcome =
      run("cmake --install " + quote(binary_dir) +
              " --prefix old && mv old 'new prefix' && CHECKER_BUILD_DIR=" +
              quote(binary_dir / "checker") + " 'new prefix/bin/kernelcheck' a.cpp",
          folder.path);
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_CONTAINS(outcome.err, "a.cpp:4: error: race on shared memory");
}

TEST(CheckerCommand, EachLayerIncludesOnlyThoseAboveIt) {
  const std::pair<std::string, std::string> layers[] = {
      {"model", "model"},           {"analyses", "model"},
      {"report", "model|analyses"}, {"runtime", "model|analyses|report"},
      {"lower", "runtime"},         {"driver", "runtime|lower"}};
  for (const auto& [layer, above] : layers) {
    const std::string includes = R"(grep -rhE '^#include "(\.\./)+\w+/' src/checker/)" + layer;
    const std::string others = R"( | grep -vE '\./()" + above + ")/'";
    EXPECT_EQ(run(includes + others).out, "") << layer;
  }
  EXPECT_CONTAINS(run("grep -h '^#include' src/checker/analyses/*").out, "../model/");
}

TEST(CheckerCommand, TheDocsExampleIsReal) {
  const std::string page = read_file(source_dir / "docs/checker.md");
  const Outcome outcome = check("src/mistakes/no_barrier.cpp");
  EXPECT_TRUE(contains(page, outcome.err)) << outcome.err;
  const std::string counts = outcome.out.substr(outcome.out.find("The costliest"));
  EXPECT_TRUE(contains(page, counts)) << counts;
}

}  // namespace
