// Files with no main(): --call, and the launchers of PyTorch extensions.
#include <string>

#include "check.hpp"

namespace {

const std::string scale = R"(#include <cublas_v2.h>
__global__ void scale(float* out, const float* in, int n) {
  out[threadIdx.x] = n * in[threadIdx.x];
})";

TEST(CheckerCalls, WithNoMainItShowsACallThatRuns) {
  const Outcome outcome = check_text(scale, "", "a b.cu");
  const std::string call = "--call 'scale<<<1, 32>>>(zeros<float>(1024), random<float>(1024), 32)'";
  EXPECT_EQ(outcome.status, 2);
  EXPECT_CONTAINS(outcome.err, "a b.cu:2: kernel scale\n");
  EXPECT_CONTAINS(outcome.err, call);
  expect_clean(check_text(scale, call, "a b.cu"));
}

TEST(CheckerCalls, EachCallRunsInPlaceOfTheFilesOwnMain) {
  const Outcome outcome =
      check_text(scale + "\nint main() { puts(\"its own\"); }",
                 "--call 'scale<<<1, 8>>>(empty<float>(8), empty<float>(8), 2)' "
                 "'--call=scale<<<1, 9>>>(empty<float>(8), zeros<float>(9), 2);' "
                 "--call 'cublasSaxpy(nullptr, 0)'",
                 "a.cu");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.err, "a.cu:3: error: uninitialised read of global memory");
  EXPECT_CONTAINS(outcome.err, "a.cu:3: error: global access out of bounds");
  EXPECT_CONTAINS(outcome.err, "--call:2: scale is launched with");
  EXPECT_CONTAINS(outcome.err, "--call:3: error: the checker cannot model cublasSaxpy\n");
  EXPECT_FALSE(contains(outcome.out, "its own"));
  EXPECT_CONTAINS(check("a.cu --call").err, "--call needs a value");
}

TEST(CheckerCalls, ALauncherRunsOnTensorsAsTheDocsShow) {
  const Outcome outcome = check(
      "tests/checker/programs/row_sums.cu "
      "--call 'row_sums(torch::randn({3, 100}, torch::kCUDA).to(torch::kHalf))' "
      "--call 'auto x = torch::arange(6, torch::kFloat).view({2, -1}).cuda().t();"
      "  std::cout << x.strides() << x.is_contiguous() << row_sums(x.contiguous())[2].item<int>();"
      "  try { x.data_ptr<int>(); } catch (const c10::Error& error) { std::cout << error.what(); }"
      "  std::cout << std::endl; x + 1'");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_CONTAINS(outcome.out, "[1, 3]07expected scalar type Int but found Float\n");
  const std::size_t refusal =
      outcome.err.find("--call:2: error: the checker cannot model arithmetic on tensors (+)");
  ASSERT_NE(refusal, std::string::npos) << outcome.err;
  EXPECT_CONTAINS(outcome.err, "error: shared access out of bounds");
  EXPECT_CONTAINS(read_file(source_dir / "docs/pytorch.md"), outcome.err.substr(0, refusal));
}

}  // namespace
