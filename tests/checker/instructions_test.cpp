// The instructions give a GPU's values, and what nvcc lacks gets a note.
#include <string>

#include "built_program.hpp"

namespace {

using Oracle = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(All, Oracle, testing::Values("threads", "matrices", "copies"),
                         [](const auto& test) { return test.param; });

// With --kernel, all other kernels run unwatched.
TEST_P(Oracle, AgreesWatchedAndUnwatched) {
  const BuiltProgram program("tests/checker/oracle/" + GetParam() + ".cu");
  const Outcome watched = program.run("");
  EXPECT_EQ(watched.status, 0) << watched.out << watched.err;
  EXPECT_CONTAINS(watched.out, " agree\n");
  EXPECT_EQ(program.run("", "--kernel no_kernel").out, watched.out);
}

TEST(Instructions, LdmatrixTakesAGpusPasses) {
  const Outcome outcome = check("tests/checker/oracle/banks.cu");
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, "10 of 10 agree");
}

TEST(Instructions, WhatNvccLacksGetsANote) {
  const Outcome outcome = check_text(R"(#include <cuda_fp16.h>
    __global__ void k(float* f, int64_t* l, short* s, half2* h, long long* ll) {
      atomicMax(f, 1);
      atomicAdd(l, 1);
      atomicAdd(s, 1);
      __shfl_sync(~0U, float2{}, 0);
      __reduce_add_sync(~0U, 1);
      atomicAdd(f, 1), atomicAdd(h, *h), atomicMax(ll, 1), __shfl_sync(~0U, *h, 0);
    }
    int main() {})",
                                     "-arch=sm_75", "a.cu");
  EXPECT_EQ(outcome.out.substr(0, outcome.out.find("checker:")),
            "a.cu:3: note: nvcc refuses atomicMax on this type\n"
            "a.cu:4: note: nvcc refuses atomicAdd on this type\n"
            "a.cu:5: note: nvcc refuses atomicAdd on this type\n"
            "a.cu:6: note: nvcc refuses a shuffle of anything but a number or a pair of halves\n"
            "a.cu:7: note: nvcc refuses __reduce_add_sync before sm_80\n");
}

}  // namespace
