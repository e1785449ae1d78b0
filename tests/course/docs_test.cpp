// What the docs quote still matches. A comment before each block names its source: a file, for C++
// and CMake, or the command that prints it.
#include <gtest/gtest.h>

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "blocks.hpp"
#include "checkout.hpp"
#include "shell.hpp"

namespace {

std::string without_indentation(const std::string& text) {
  std::istringstream words(text);
  std::string joined;
  for (std::string word; words >> word;) joined += word + " ";
  return joined;
}

std::vector<fs::path> pages() {
  std::vector<fs::path> found{source_dir / "README.md"};
  for (const auto& entry : fs::directory_iterator(source_dir / "docs")) {
    if (entry.path().extension() == ".md") found.push_back(entry.path());
  }
  return found;
}

std::vector<Block> blocks() {
  std::vector<Block> found;
  for (const fs::path& page : pages()) {
    for (const Block& block : blocks_of(page)) found.push_back(block);
  }
  return found;
}

TEST(Docs, ExcerptsMatchTheirSources) {
  int excerpts = 0;
  for (const Block& block : blocks()) {
    if (block.language != "cpp" && block.language != "cmake") continue;
    if (!block.source("<!-- save as ").empty()) continue;  // teacher_test.cpp builds those.
    const std::string source = block.source("<!-- from ");
    ASSERT_NE(source, "") << block.place << " names no source";
    EXPECT_TRUE(contains(without_indentation(read_file(source_dir / source)),
                         without_indentation(block.text)))
        << block.place << " quotes what " << source << " does not say:\n"
        << block.text;
    ++excerpts;
  }
  EXPECT_GT(excerpts, 10);
}

TEST(Docs, LinksLeadSomewhere) {
  for (const fs::path& page : pages()) {
    const std::string links = run(R"(grep -oP '\]\((?!http)\K[^)#]+' )" + quote(page)).out;
    for (const std::string& link : lines_of(links)) {
      EXPECT_TRUE(fs::exists(page.parent_path() / link)) << page << " links to " << link;
    }
  }
}

using QuotedOutput = Checkout;

// The commands include `make lessons` as an H100 and as a gfx942, which must also find no fault.
TEST_F(QuotedOutput, IsWhatTheCommandsPrintWithNoGpu) {
  hide_gpus();
  // As handed out, whatever the owner of this checkout has made of it.
  static_cast<void>(folder.write("src/exercises/01_add.cpp",
                                 "void launch(float*, const float*, const float*, int) {}\n"));
  std::map<std::string, std::string> printed;
  for (const Block& block : blocks()) {
    const std::string command = block.source("<!-- printed by ");
    if (command.empty()) continue;
    if (printed.count(command) == 0) {
      const Outcome outcome = shell("(" + command + ") 2>&1");
      printed[command] = without_indentation(outcome.out);
      if (contains(command, "make lessons")) {
        EXPECT_EQ(outcome.status, 0) << outcome.out;
      }
    }
    std::size_t at = 0;
    for (const std::string& line : lines_of(block.text)) {
      at = printed[command].find(without_indentation(line), at);
      ASSERT_NE(at, std::string::npos) << block.place << ": " << command << " does not print\n"
                                       << line;
    }
  }
  EXPECT_EQ(printed.count("make lessons PLATFORM=cpu ARCH=gfx942"), 1U);
}

}  // namespace
