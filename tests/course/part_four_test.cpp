// Other answers than ours to exercises 24 to 29.
#include <string>
#include <vector>

#include "answer.hpp"

namespace {

const Verdict not_awaited = fault("asynchronous copy not awaited");
const Verdict narrow = over_budget("each lane should move 16 bytes at once");

const std::vector<Answer> multiplies = {
    {24, "Unpadded", {R"(s/pitch = side \+ 4/pitch = side/)"}, conflicts},
    {24, "PaddedByOne", {R"(s/pitch = side \+ 4/pitch = side + 1/)"}, fault("misaligned access")},
    {24,
     "LoadsEachFloatAlone",
     {R"(s/four = \*reinterpret.*/four = {from[0], from[1], from[2], from[3]};/)"},
     narrow},

    {25, "NoEmptyBatches", {R"(s/__pipeline_commit/if (start < depth) &/)"}, not_awaited},
    {25,
     "WaitsForAll",
     {R"(s/prior\(stages - 2\)/prior(0)/)"},
     over_budget("that a wait leaves on their way should be 1")},
    {25,
     "PlainLoads",
     {R"(s/__pipeline_memcpy_async\(&(tiles.a.*), &from\[k\], 4\)/\1 = from[k]/)"},
     over_budget("by asynchronous copies")},

    {26, "Unpadded", {R"(s/pitch = step \+ 8/pitch = step/)"}, conflicts},

    {27, "NoSwizzle", {R"(s/return k \^.*/return k;/)"}, conflicts},
    {27,
     "CopiesDoNotSwizzle",
     {R"(s/\[swizzled\(row, k\)\]/[k]/)"},
     wrong_at("rows = 128, cols = 128, depth = 64, stages = 2")},

    {28, "NoWait", {R"(/tma::wait\(/d)"}, not_awaited},
    {28, "IgnoresTheSwizzle", {R"(s/ \^ \(row % 8 \* 4\)//)"}, wrong_at("rows = 4, cols = 4")},

    {29, "Unpadded", {R"(s/pitch = width \+ 1/pitch = width/)"}, conflicts},
    {29,
     "SumsLieAlongARow",
     {R"(s/4 \* y\) \* cols (.*) \+ x\]/x) * cols \1 + 4 * y]/)", R"(s/out\[n \* cols\]/out[n]/)"},
     wrong_at("rows = 128, cols = 128, depth = 64")},
};

INSTANTIATE_TEST_SUITE_P(PartFour, OtherAnswer, testing::ValuesIn(multiplies),
                         testing::PrintToStringParamName());

}  // namespace
