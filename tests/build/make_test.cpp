// The Makefile, on a copy of the checkout.
#include <gtest/gtest.h>

#include <string>

#include "checkout.hpp"
#include "shell.hpp"

namespace {

using Make = Checkout;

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

TEST_F(Make, PrefersACardToIntegratedGraphics) {
  for (const char* compiler : {"nvcc", "hipcc"}) mock(compiler, "touch exe");
  mock("nvidia-smi", "echo 'GPU 0: a card'");
  mock("rocminfo", "echo '  Name:  gfx1036'");
  EXPECT_CONTAINS(make().out, "platform: nvidia");
  mock("rocminfo", "echo '  Name:  gfx1036'; echo '  Name:  gfx1100'");
  EXPECT_CONTAINS(make().out, "platform: amd");
  mock("rocminfo", "echo '  Name:  gfx1036'");
  mock("nvidia-smi", "exit 1");
  EXPECT_CONTAINS(make().out, "platform: amd");
}

TEST_F(Make, SaysWhenTheAmdDriverIsClosedToTheUser) {
  mock("nvidia-smi", "exit 1");
  mock("rocminfo", "echo 'Unable to open /dev/kfd read-write: Permission denied'; exit 1");
  EXPECT_CONTAINS(make("help").err, "you may not open /dev/kfd");
}

TEST_F(Make, ArgumentsAndFileNamesStayText) {
  mock("compiler", R"(printf '#!/bin/sh\nprintf "[%%s]" "$@"' >exe; chmod +x exe)");
  const Outcome outcome =
      make("run PLATFORM=cpu CXX=compiler " + quote("ARGS='a b' $(shell touch x) `y`;*"));
  EXPECT_CONTAINS(outcome.out, "[a b][$(shell][touch][x)][`y`;*]");
  EXPECT_FALSE(fs::exists(folder.path / "x"));

  const Outcome unmatched = make("run PLATFORM=cpu CXX=compiler " + quote("ARGS=3 '5"));
  EXPECT_NE(unmatched.status, 0);
  EXPECT_CONTAINS(unmatched.err, "ARGS has an unmatched quote");
  EXPECT_FALSE(contains(unmatched.out, "[3]"));
}

TEST_F(Make, CheckPassesOnItsOptions) {
  static_cast<void>(folder.write("src/checker/driver/kernelcheck", R"(shift 6; echo "[$*]")"));
  EXPECT_EQ(make("check BANKS=0 QUICK=0").out, "[src/main.cpp --]\n");
  EXPECT_EQ(make("check QUICK=1 'REPLAY=a $(b).html'").out,
            "[--quick --replay=a $(b).html src/main.cpp --]\n");
  EXPECT_EQ(make("check BANKS=1 ARCH=gfx942 FILE=-a ARGS=b").out,
            "[--arch gfx942 --banks ./-a -- b]\n");
  EXPECT_EQ(shell("ARCH=x86_64 make check").out, "[src/main.cpp --]\n");
}

TEST_F(Make, WhatNeedsClangNamesMakeSetup) {
  for (const char* target : {"check", "exercise"}) {
    const Outcome outcome =
        shell(std::string("KERNELCHECK_LLVM=/none make -s PLATFORM=cpu ") + target);
    EXPECT_NE(outcome.status, 0);
    EXPECT_CONTAINS(lines_of(outcome.err).at(0), "run make setup");
  }
}

TEST_F(Make, WithoutClangTheOtherTestsRunAndCiFails) {
  const std::string configure =
      "KERNELCHECK_LLVM=/none cmake -S . -B build -DDYNAMIC_SHARED_PLATFORM=cpu";
  fs::copy(source_dir / "tests", folder.path / "tests", fs::copy_options::recursive);
  const Outcome outcome = shell("CI= " + configure + " && ctest --test-dir build -R none");
  EXPECT_CONTAINS(outcome.out,
                  "The checker's tests were left out, because the checker needs Clang");
  EXPECT_NE(shell("CI=true " + configure).status, 0);
}

}  // namespace
