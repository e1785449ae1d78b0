// Every C++ or CMake block in the docs follows a comment that names its source, and still matches.
#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <vector>

#include "shell.hpp"

namespace {

std::string without_indentation(const std::string& text) {
  std::istringstream words(text);
  std::string joined;
  for (std::string word; words >> word;) joined += word + " ";
  return joined;
}

TEST(Docs, ExcerptsMatchTheirSources) {
  const std::string marker = "<!-- from ";
  std::vector<fs::path> pages{source_dir / "README.md"};
  for (const auto& entry : fs::directory_iterator(source_dir / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  int excerpts = 0;
  for (const fs::path& page : pages) {
    const std::vector<std::string> lines = lines_of(read_file(page));
    for (std::size_t i = 1; i < lines.size(); ++i) {
      if (lines[i] != "```cpp" && lines[i] != "```cmake") continue;
      const std::string& comment = lines[i - 1];
      ASSERT_EQ(comment.rfind(marker, 0), 0U) << page << ":" << i + 1 << " names no source";
      const std::string source =
          comment.substr(marker.size(), comment.rfind(" -->") - marker.size());
      std::string excerpt;
      while (lines.at(++i) != "```") excerpt += lines[i] + "\n";
      EXPECT_TRUE(contains(without_indentation(read_file(source_dir / source)),
                           without_indentation(excerpt)))
          << page << " quotes what " << source << " does not say:\n"
          << excerpt;
      ++excerpts;
    }
  }
  EXPECT_GT(excerpts, 10);
}

}  // namespace
