// What the judge makes of other answers than ours. Each takes a build, so only `ctest -C Full`
// runs them.
#include <gtest/gtest.h>

#include <string>

#include "judging.hpp"
#include "shell.hpp"

namespace {

using Handout = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Full, Handout,
                         testing::Range(1, static_cast<int>(exercise_files().size()) + 1),
                         testing::PrintToStringParamName());

TEST_P(Handout, CompilesAndFails) {
  const fs::path file = course_dir / exercise_files().at(GetParam() - 1);
  expect_refused(judge(GetParam(), file, "PLATFORM=cpu"), "launch() launches no kernel");
}

// A solution, as a sed script changes it. With no message, it should still pass.
struct Answer {
  int exercise;
  const char* name;
  const char* script;
  const char* message;
};

constexpr const char* no_barrier = "/__syncthreads/d";
constexpr const char* few_bytes = R"(s/bytes = .*sizeof\([a-z]+\)\)? \*/bytes =/)";
constexpr const char* no_edge_test = R"(s/if \([^)]*(count|rows|cols)\)/if (true)/)";
constexpr const char* no_tile =
    R"(/tile\[.*\] = in/d; s/= tile\[.*\];/= in[(top + x) * cols + left + y];/)";

constexpr const char* race = "race on shared memory";
constexpr const char* beyond_shared = "shared access out of bounds";
constexpr const char* beyond_global = "global access out of bounds";
constexpr const char* unshared = "must go through shared memory";
constexpr const char* wrong = "the result is wrong";
constexpr const char* conflicts = "lanes meet in one bank";

const Answer answers[] = {
    {1, "NoEdgeTest", no_edge_test, beyond_global},
    {1, "RoundsDown", R"(s/blocks = .*/blocks = max(count \/ threads, 1);/)", "count = 257"},
    {1, "OneBlockLoops",
     R"(s/if \(i < count\) .*/for (int k = i; k < count; k += 256) out[k] = a[k] + b[k];/; s/add, blocks/add, 1/)",
     "need a thread each"},
    {1, "Strided", R"(s/i = blockIdx.*/i = threadIdx.x * gridDim.x + blockIdx.x;/)",
     "sectors of global memory"},
    {1, "FixedGrid", "s/add, blocks/add, 100/", "the number of blocks"},
    {1, "ExitsEarly", "s/hipLaunchKernelGGL.*/exit(0);/", "ended before the judge was done"},
    {1, "CrashesOnTheHost", "s/hipLaunchKernelGGL.*/abort();/", "crashed"},
    {1, "ReadsDeviceMemoryOnTheHost", "s/hipLaunchKernelGGL.*/out[0] = a[0] + b[0];/",
     "device memory"},
    {1, "RenamesLaunch", "s/void launch/void start/", "keep its name"},
    {1, "CudaSpelling", "s/hipLaunchKernelGGL.*/add<<<blocks, threads>>>(out, a, b, count);/",
     nullptr},
    {2, "NoEdgeTest", no_edge_test, beyond_global},
    {2, "Copies", R"(s/out\[col \* rows \+ row\]/out[row * cols + col]/)", wrong},
    {2, "OneThreadBlocks", R"(s/block\(32, 8\)/block(1, 1)/)", "sectors of global memory"},
    {2, "NarrowBlocks", R"(s/block\(32, 8\)/block(4, 4)/)", "a multiple of 8 wide"},
    {2, "NamesTheArray", "s/row < rows/row <= rows/", "device allocation 'in'"},
    {2, "SquareBlocks", R"(s/block\(32, 8\)/block(16, 16)/)", nullptr},
    {3, "NoBarrier", no_barrier, race},
    {3, "FewBytes", few_bytes, beyond_shared},
    {3, "Static", R"(s/HIP_DYNAMIC_SHARED.*/__shared__ float held[1024];/)",
     "no static shared memory"},
    {3, "AlwaysTheMostBytes", R"(s/\(float\) \* cols/(float) * 1024/)",
     "bytes of shared memory are allowed"},
    {3, "InARegister",
     R"(s/held\[col\] = .*/float v = data[row * cols + cols - 1 - col];/; s/= held\[.*/= v;/)",
     unshared},
    {3, "TileOfInts", R"(s/SHARED\(float/SHARED(int/)", wrong},
    {4, "NoBarrier", no_barrier, race},
    {4, "NoRoomForTheEdges", R"(s/\* \(threads \+ 2 \* radius\)/* threads/)", beyond_shared},
    {4, "NoEdgeTest", R"(s/i >= 0 && //)", beyond_global},
    {4, "SumsFromGlobal",
     R"(s/sum \+= held\[t \+ k\]/{ int i = first + t + k - radius; sum += 0 * held[t] + (i >= 0 \&\& i < count ? in[i] : 0); }/)",
     "load each value once"},
    {4, "ASpareBlock", R"(s/blocks = .*/blocks = count \/ threads + 1;/)", nullptr},
    {5, "NoBarrier", no_barrier, race},
    {5, "FewBytes", few_bytes, beyond_shared},
    {5, "NoEdgeTest", no_edge_test, beyond_global},
    {5, "NoTile", no_tile, unshared},
    {5, "TileChangesNothing",
     R"(s/if \(left \+ y.*/if (top + y < rows \&\& left + x < cols) {/; s/out\[.*/out[(left + x) * rows + top + y] = tile[y * side + x];/)",
     "sectors of global memory"},
    {6, "PaddingNotCounted", R"(s/\* side \* pitch/* side * side/)", beyond_shared},
    {6, "PadsEverySide", "s/pitch = side % 2.*/pitch = side + 1;/", "side = 31"},
    {6, "NoTile", no_tile, unshared},
    {7, "NoSwizzle", R"(s/\(col \+ row\) % side/col/)", conflicts},
    {7, "XorLeavesTheRow", R"(s/\(col \+ row\) % side/(col ^ row)/)", "side = 3"},
    {7, "Pads",
     R"(s/return row.*/return row * (side + 1) + col;/; s/\* side \* side/* side * (side + 1)/)",
     "bytes of shared memory are allowed"},
    {8, "NoSecondBarrier", "/Before the tiles/d", race},
    {8, "BytesForOneTile", "s/bytes = 2 \\*/bytes =/", beyond_shared},
    {8, "TwoExternArrays", "s/float\\* const tile_b.*/HIP_DYNAMIC_SHARED(float, tile_b)/",
     "input     rows = "},
    {8, "Unpadded", "s/pitch = side \\+ 1/pitch = side/", conflicts},
    {8, "FactorsFromGlobal",
     R"(s/sum \+= tile_a.*/sum += 0 * (tile_a[0] + tile_b[0]) + (top + y < rows \&\& left + x < cols \&\& start + k < depth ? a[(top + y) * depth + start + k] * b[(left + x) * depth + start + k] : 0);/)",
     "load each value once"},
    {9, "NoBarrier", no_barrier, race},
    {9, "Misaligned",
     R"(s/HIP_DYNAMIC_SHARED.*/HIP_DYNAMIC_SHARED(char, held_letters)/; s/char\* const held.*/auto* held_weights = (double*)(held_letters + cols);/)",
     "misaligned access"},
    {9, "LettersNotCounted", R"(s/ \+ sizeof\(char\)//)", beyond_shared},
    {10, "NoOptIn", "/hipFuncSetAttribute/,/;/d", "launch refused"},
    {10, "AThreadForEachElement", R"(s/dim3\(32, 32\)/dim3(side, side)/)", "launch refused"},
    {10, "Unpadded", "s/pitch = side % 2.*/pitch = side;/", conflicts},
    {10, "NarrowBlocks", R"(s/dim3\(32, 32\)/dim3(16, 16)/)", nullptr},
    {10, "SmallTile", "s/const int pitch = /side = min(side, 32); &/", "the number of blocks"},
    {11, "NoBarrier", no_barrier, race},
    {11, "NoEdgeTest", R"(s/i < count \? in\[i\] : 0/in[i]/)", beyond_global},
    {11, "PowersOfTwoOnly", R"(s/\(left \+ 1\) \/ 2/left \/ 2/; s/t \+ half < left/t < half/)",
     "threads = 3"},
    {11, "OneThreadAdds",
     R"(s/for \(int left.*/for (int left = blockDim.x; left > 0; left = 0) {/; s/if \(t \+ half.*/if (t == 0) for (int k = 1; k < left; ++k) partial[0] += partial[k];/)",
     "add in a tree"},
    {11, "Atomics", R"(s/partial\[t\] \+= (.*);/atomicAdd(\&partial[t], \1);/)",
     "0 atomics on shared memory"},
    {12, "NotCleared", R"(/own_counts\[bin\] = 0/d)", "uninitialised"},
    {12, "PlainIncrement", R"(s/atomicAdd\(&(own_counts\[values\[i\]\]), 1\)/++\1/)", race},
    {12, "PlainGlobalAddition", R"(s/atomicAdd\(&counts\[bin\], (.*)\);/counts[bin] += \1;/)",
     "race on global memory"},
    {12, "CountsInGlobal", "s/atomicAdd\\(&own_counts/atomicAdd(\\&counts/",
     "atomics on global memory"},
    {13, "ThirtyTwoLanes", "s/warpSize/32/", "with 64 lanes"},
    {13, "OnlyLaneZeroKnows", "s/__shfl_xor/__shfl_down/", wrong},
    {13, "SpareLanesReturn", "s/int sum = /if (i >= count) return; &/", "shuffle"},
    {13, "EachThreadLoadsAll",
     R"(s/for \(int half.*/for (int k = 1; k < warpSize; ++k) sum += (i ^ k) < count ? in[i ^ k] : 0;/)",
     "load each value once"},
};

using OtherAnswer = testing::TestWithParam<Answer>;
INSTANTIATE_TEST_SUITE_P(Full, OtherAnswer, testing::ValuesIn(answers), [](const auto& test) {
  return std::to_string(test.param.exercise) + test.param.name;
});

TEST_P(OtherAnswer, GetsTheAptVerdict) {
  const Answer& answer = GetParam();
  const Outcome outcome = judge_edited(answer.exercise, answer.script);
  if (answer.message == nullptr) {
    EXPECT_EQ(outcome.status, 0) << outcome.out;
  } else {
    expect_refused(outcome, answer.message);
    EXPECT_FALSE(contains(outcome.out, "does not compile")) << outcome.out;
  }
}

}  // namespace
