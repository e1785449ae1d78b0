// Runs kernelcheck, and reads its findings.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "shell.hpp"

using Json = nlohmann::json;

inline Json json_in(const fs::path& file) {
  return Json::parse(read_file(file));
}

inline const std::string kernelcheck = "CHECKER_BUILD_DIR=" + quote(binary_dir / "checker") +
                                       " bash " +
                                       quote(source_dir / "src/checker/driver/kernelcheck") + " ";

inline Outcome check(const std::string& arguments, const fs::path& directory = source_dir) {
  return run(kernelcheck + arguments, directory);
}

inline Outcome check_text(const std::string& text, const std::string& options = "",
                          const std::string& name = "my program.cpp") {
  const TemporaryFolder folder;
  return check(quote(folder.write(name, text).filename()) + " " + options, folder.path);
}

// A slow machine may add the advice to use --quick.
inline std::vector<std::string> complaints_in(const Outcome& outcome) {
  std::vector<std::string> lines;
  for (const std::string& line : lines_of(outcome.err)) {
    if (!contains(line, "; --quick watches some blocks")) lines.push_back(line);
  }
  return lines;
}

inline void expect_clean(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_EQ(complaints_in(outcome), std::vector<std::string>{});
  EXPECT_CONTAINS(outcome.out, "checker: 0 findings");
}

// Each finding's first line, and the lines under it.
inline std::map<std::string, std::string> findings_in(const Outcome& outcome) {
  std::map<std::string, std::string> findings;
  std::string heading;
  for (const std::string& line : complaints_in(outcome)) {
    if (contains(line, ": error: ")) heading = line;
    findings[heading] += line + "\n";
  }
  return findings;
}
