// What --replay records. tests/page has the tests of the page itself, which need a browser.
#include <gtest/gtest.h>

#include <string>

#include "check.hpp"

namespace {

Json recording_in(const std::string& page) {
  const std::size_t start = page.find('\n', page.find("id=\"recording\">"));
  return Json::parse(page.substr(start, page.find("</script>", start) - start));
}

TEST(Replay, HoldsTheMovesInLockstepAndTheAccessThatWasStopped) {
  const TemporaryFolder folder;
  const fs::path file = folder.path / "my replay.html";
  const Outcome outcome = check_text(R"(#include <hip/hip_runtime.h>
__global__ void fill() {  // </script>
  __shared__ int tile[2][4];
  for (int row = 0; row < 2; ++row) tile[row][threadIdx.x] = 4 * row + threadIdx.x;
  __syncthreads();
  reinterpret_cast<int*>(&tile)[threadIdx.x + 8 * blockIdx.x] = 0;
}
int main() { fill<<<2, 4>>>(); }
)",
                                     "--replay " + quote(file));
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  const Json recording = recording_in(read_file(file));
  EXPECT_EQ(recording["sources"][0]["lines"][1][1], "__global__ void fill() {  // </script>");
  EXPECT_EQ(recording["findings"][0]["witness"]["block"], 1);

  const Json& launch = recording["launches"][0];
  EXPECT_EQ(launch["memories"][0]["name"], "tile");
  EXPECT_EQ(launch["memories"][0]["type"], "int[2][4]");
  ASSERT_EQ(launch["blocks"].size(), 2U);
  const Json& moves = launch["blocks"][0]["moves"];  // The finding's block comes first.
  ASSERT_EQ(moves.size(), 4U);
  EXPECT_EQ(moves[1]["rounds"], Json::array({2}));
  EXPECT_EQ(moves[1]["threads"], "0,1*3");
  EXPECT_EQ(moves[1]["places"], "16,4*3");
  EXPECT_EQ(moves[1]["values"], "04000000050000000600000007000000");
  EXPECT_EQ(moves[2]["deed"], "barrier");
  EXPECT_EQ(moves[3]["stray"], true);
  EXPECT_EQ(moves[3]["places"], "32");
}

}  // namespace
