// The counts of passes and sectors, against hardware readings where there are any.
#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

#include "check.hpp"

namespace {

struct Load {
  int bytes;
  std::string element;  // Which one lane L reads.
  int passes;
};

// Load n becomes line 1000 + n of a kernel that one warp runs.
void expect_passes(const std::string& arch, const std::vector<Load>& loads) {
  std::ostringstream program;
  program << "template <int n> struct alignas(n) Bytes { char b[n]; };\n"
             "__global__ void k() { extern __shared__ char memory[]; const int L = threadIdx.x;\n"
             "if (L == 0) memset(memory, 0, 49152); __syncthreads();\n#line 1000\n";
  for (const Load& load : loads) {
    program << "{ auto v = ((Bytes<" << load.bytes << ">*)memory)[" << load.element << "]; }\n";
  }
  const Outcome outcome = check_text(
      program.str() + "}\nint main() { k<<<1, warpSize, 49152>>>(); }", "--arch " + arch);
  expect_clean(outcome);
  for (std::size_t n = 0; n < loads.size(); ++n) {
    EXPECT_CONTAINS(outcome.out, std::to_string(1000 + n) + ": shared load, " +
                                     std::to_string(loads[n].bytes) +
                                     (loads[n].bytes == 1 ? " byte, " : " bytes, ") +
                                     std::to_string(loads[n].passes) + " pass");
  }
}

// Each row of the file is an H100's count for one load, in which lane L reads element
// (L % modulus) / divisor * stride.
TEST(CheckerCounts, MatchAnH100) {
  const std::vector<std::string> rows =
      lines_of(read_file(source_dir / "tests/checker/h100_bank_passes.csv"));
  ASSERT_EQ(rows.size(), 76U);
  std::vector<Load> loads;
  for (std::size_t n = 1; n < rows.size(); ++n) {
    int bytes = 0, stride = 0, divisor = 0, modulus = 0, passes = 0;
    ASSERT_EQ(std::sscanf(rows[n].c_str(), "%d,%d,%d,%d,%d", &bytes, &stride, &divisor, &modulus,
                          &passes),
              5);
    loads.push_back({bytes,
                     "L % " + std::to_string(modulus) + " / " + std::to_string(divisor) + " * " +
                         std::to_string(stride),
                     passes});
  }
  expect_passes("sm_90", loads);
}

// Rows of nine 16-byte vectors suit NVIDIA's groups of adjacent lanes, but not AMD's.
const std::string padded_column = "L % 16 * 9 + L / 16";

// The MI300X's readings are from docs/empirical-lds in nod-ai/amd-shark-ai (Apache-2.0).
TEST(CheckerCounts, MatchAnMi300x) {
  expect_passes("gfx942", {{4, "L", 2},
                           {4, "L * 2", 4},
                           {4, "L * 4", 8},
                           {4, "L * 8", 16},
                           {4, "L * 16", 32},
                           {4, "L * 32", 64},
                           {4, "L * 64", 64},
                           {4, "L * 128", 64},
                           {16, "L", 8},
                           {16, "L * 2", 16},
                           {16, "L * 4", 32},
                           {16, "L * 8", 64},
                           {16, "L * 16", 64},
                           {16, "L * 32", 64},
                           {16, padded_column, 16}});
}

TEST(CheckerCounts, FollowEachModelsGroups) {
  expect_passes("gfx950", {{4, "L", 1}, {4, "L * 64", 64}, {8, "L", 2}, {16, "L", 4}});
  expect_passes("gfx1100", {{4, "L", 1}, {8, "L", 2}, {16, padded_column, 8}});
  expect_passes("gfx1201", {{16, padded_column, 4}});
}

TEST(CheckerCounts, AnAmdModelHasItsOwnLanesLimitAndLines) {
  const Outcome outcome = check_text(R"(__global__ void k(unsigned long long* out) {
      out[threadIdx.x] = __ballot(1);
      __syncwarp();
      out[threadIdx.x] += __shfl_sync(0xffffffff, 0, 0); }
    int main() {
      unsigned long long* out;
      hipMallocManaged(&out, 512);
      k<<<1, 64, 65536>>>(out);
      hipDeviceSynchronize();
      printf("%d lanes: %llx\n", warpSize, out[40]);
      k<<<1, 64, 65537>>>(out);
    })",
                                     "--arch gfx90a");
  EXPECT_CONTAINS(outcome.out, "64 lanes: ffffffffffffffff\n");
  EXPECT_CONTAINS(outcome.out, "the banks of gfx942, its nearest relative");
  EXPECT_CONTAINS(outcome.out, ":2: global store, 8 bytes, 8 lines per warp (best 8)");
  EXPECT_CONTAINS(outcome.err, "remedy: this GPU has 64 lanes: use a mask of 64 bits");
  EXPECT_CONTAINS(outcome.err, "remedy: ask for less: this GPU gives a block 65536 bytes");
}

// More rounds than the checker buffers, and one lane that sets out a step behind the others.
TEST(CheckerCounts, ALongLoopIsCountedWhole) {
  const Outcome outcome = check_text(R"(#include <kernelcheck/tally.hpp>
    __global__ void k(float* out) {
      if (threadIdx.x == 0) out[0] = 0;
      for (int i = 0; i < 1000; ++i) out[32 + i * 32 + threadIdx.x] = 1;
    }
    int main() {
      float* out;
      hipMalloc(&out, 4 * 32 * 1001);
      k<<<1, 32>>>(out);
      for (const auto& c : kernelcheck::take_tally()) printf("%d: %zu %zu\n", c.line, c.requests, c.cost);
    })");
  expect_clean(outcome);
  EXPECT_CONTAINS(outcome.out, "3: 1 1\n4: 1000 4000\n");
}

}  // namespace
