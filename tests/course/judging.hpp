// Hands answers to the judge, as a learner does.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "shell.hpp"

inline const fs::path course_dir = source_dir / "src/exercises";

// Such as "01_add.cpp", in order.
inline std::vector<std::string> exercise_files() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(course_dir)) {
    if (entry.path().extension() == ".cpp") names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

inline fs::path solution_of(int number) {
  return course_dir / "solutions" / exercise_files().at(number - 1);
}

inline Outcome judge(int number, const fs::path& file, const std::string& options) {
  return run(shared_checker_build + " make exercise N=" + std::to_string(number) +
             " FILE=" + quote(file) + " " + options);
}

// Judges a solution after a sed script has edited it, with no GPU.
inline Outcome judge_edited(int number, const std::string& script,
                            const std::string& options = "") {
  const std::string text = run("sed -E " + quote(script) + " " + quote(solution_of(number))).out;
  EXPECT_NE(text, read_file(solution_of(number))) << "the script changes nothing";
  const TemporaryFolder folder;
  const fs::path file = folder.write("my answer.cpp", text);
  Outcome outcome = judge(number, file, "PLATFORM=cpu " + options);
  EXPECT_EQ(read_file(file), text);
  return outcome;
}

inline void expect_refused(const Outcome& outcome, const std::string& message) {
  EXPECT_NE(outcome.status, 0);
  EXPECT_CONTAINS(outcome.out, message);
  EXPECT_CONTAINS(outcome.out, "NOT YET: ");
  EXPECT_FALSE(contains(outcome.out, "PASSED")) << outcome.out;
}
