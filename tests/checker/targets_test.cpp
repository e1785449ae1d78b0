// The checker follows the compiler and the GPU that were asked for.
#include <string>
#include <utility>

#include "built_program.hpp"

namespace {

const std::string targets = "tests/checker/programs/targets.cpp";

// The kernel has one static KiB too.
void expect_shared_limit(const BuiltProgram& program, int kib) {
  const Outcome fits = program.run(std::to_string(kib - 1));
  EXPECT_EQ(fits.status, 0) << fits.err;
  EXPECT_CONTAINS(fits.out, "opt-in granted");
  const Outcome too_much = program.run(std::to_string(kib));
  EXPECT_CONTAINS(too_much.out, "opt-in refused");
  EXPECT_CONTAINS(too_much.err, program.heading("launch", "launch refused"));
}

TEST(CheckerTargets, AnOlderNvidiaGpu) {
  const BuiltProgram program(targets, "-arch=sm_75");
  const std::string seen = program.run("").out;
  EXPECT_CONTAINS(seen, "host: HIPCC NVIDIA\n");
  EXPECT_CONTAINS(seen, "device: HIPCC NVIDIA DEVICE_COMPILE CUDA_ARCH=750\nlanes 32");
  expect_shared_limit(program, 64);
  EXPECT_EQ(program.run("lock").status, 0);
  EXPECT_EQ(headings_in(program.run("deep")), Headings{program.heading("deep", "launch refused")});
  EXPECT_EQ(headings_in(program.run("shuffle")),
            Headings{program.heading("shuffle", "named lane never arrives")});
}

TEST(CheckerTargets, AnAmdGpu) {
  const BuiltProgram program(targets, "--offload-arch=gfx942");
  EXPECT_EQ(program.run("").out,
            "name gfx942\n"
            "host: HIPCC HIP AMD\n"
            "device: HIPCC HIP AMD DEVICE_COMPILE AMDGCN GFX9\n"
            "lanes 64, double4 aligns to 32\n");
  expect_shared_limit(program, 64);
  EXPECT_EQ(headings_in(program.run("lock")),
            Headings{program.heading("lock", "wait that never ends")});
  EXPECT_EQ(program.run("shuffle").status, 0);
  EXPECT_EQ(program.run("deep").status, 0);
  EXPECT_EQ(headings_in(program.run("grid")), Headings{program.heading("grid", "launch refused")});
}

TEST(CheckerTargets, AnUnknownGpuTakesItsRelativesLimitsAndSaysSo) {
  const Outcome outcome = check(targets + " --arch sm_85 -- 162");
  EXPECT_CONTAINS(outcome.out + outcome.err, "takes the limits of sm_80");
  EXPECT_CONTAINS(outcome.out, "opt-in granted");
}

TEST(CheckerTargets, AKernelThatCallsAHostFunctionIsRefusedAtThatLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"int plain() { return 1; }\n__device__ void f() { if (threadIdx.x > 7) plain(); }", "plain"},
      {"#include <vector>\n__device__ void f() { std::vector<int> values(4); }", "std::"},
      {"#include <iostream>\n__device__ void f() { std::cout << 1; }", "std::"}};
  for (const auto& [text, name] : cases) {
    const Outcome outcome = check_text(
        text + "\n__global__ void k() { f(); }\nint main() { k<<<1, 1>>>(); }", "", "a.cu");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(lines_of(outcome.err).at(0), "a.cu:2:");
    EXPECT_CONTAINS(outcome.err, name);
  }
}

TEST(CheckerTargets, WhatOnlySomeCompilersTakeGetsANote) {
  const Outcome outcome = check_text(R"(#include <algorithm>
__global__ void smaller(float4* out) {
  atomicAdd(out, make_float4(std::min(1.F, 2.F), 0, 0, 0));
}
int main() { float4* out; cudaMalloc(&out, 16); cudaMemset(out, 0, 16); smaller<<<2, 2>>>(out); })",
                                     "", "a.cu");
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, "a.cu:3: note: ");
  EXPECT_CONTAINS(outcome.out, "--expt-relaxed-constexpr");
}

TEST(CheckerTargets, WhatTheTargetsCompilerRefusesDoesNotPassInSilence) {
  const struct {
    const char *line, *options, *message;
    int status;
  } cases[] = {{"__global__ void k() { __shared__ int s[warpSize]; s[0] = 1; }", "",
                ":1: note: warpSize is used as a constant", 0},
               {"__constant__ char big[80000]; __global__ void k() { assert(!big[0]); }", "",
                ":1:19: error: this file has at least 80000 bytes of constant memory", 2},
               {"__global__ void k() { __ballot_sync(0xFFFFFFFFU, 1); }", "--arch gfx942",
                ":1: error: mask of 32 bits", 1}};
  for (const auto& [line, options, message, status] : cases) {
    const Outcome outcome =
        check_text(std::string(line) + "\nint main() { k<<<1, 1>>>(); }", options);
    EXPECT_EQ(outcome.status, status);
    EXPECT_CONTAINS(outcome.err + outcome.out, message);
  }
}

}  // namespace
