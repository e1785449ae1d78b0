// Hands answers to the judge, as a learner does.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "shell.hpp"

inline const fs::path course_dir = source_dir / "src/exercises";

// Such as "01_add.cpp", in order.
inline std::vector<std::string> exercise_files() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(course_dir / "solutions")) {
    if (entry.path().extension() == ".cpp") names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

inline const int exercise_count = static_cast<int>(exercise_files().size());

inline fs::path solution_of(int number) {
  return course_dir / "solutions" / exercise_files().at(number - 1);
}

// It remembers no earlier verdict.
inline Outcome judge(int number, const fs::path& file, const std::string& options) {
  const TemporaryFolder progress;
  return run(shared_checker_build + " JUDGE_PROGRESS=" + quote(progress.path) +
             " make exercise N=" + std::to_string(number) + " FILE=" + quote(file) + " " + options);
}

// One sed command in each. Every one must change the text, or the test would try another answer
// than it means to.
using Edits = std::vector<std::string>;

inline std::string edited_solution(int number, const Edits& edits) {
  const TemporaryFolder folder;
  std::string text = read_file(solution_of(number));
  for (const std::string& edit : edits) {
    const Outcome sed = run("sed -E " + quote(edit) + " " + quote(folder.write("text", text)));
    if (sed.status != 0 || sed.out == text)
      throw std::runtime_error("no effect: " + edit + sed.err);
    text = sed.out;
  }
  return text;
}

// With no GPU.
inline Outcome judge_edited(int number, const Edits& edits, const std::string& options = "") {
  const std::string text = edited_solution(number, edits);
  const TemporaryFolder folder;
  const fs::path file = folder.write("my answer.cpp", text);
  Outcome outcome = judge(number, file, "PLATFORM=cpu " + options);
  EXPECT_EQ(read_file(file), text);
  return outcome;
}

inline void expect_passed(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_CONTAINS(outcome.out, "PASSED: right on every input");
}

// `reason` begins the judge's own last word, and not just any line.
inline void expect_refused(const Outcome& outcome, const std::string& reason) {
  EXPECT_NE(outcome.status, 0);
  EXPECT_CONTAINS(outcome.out, "NOT YET: " + reason);
  EXPECT_FALSE(contains(outcome.out, "PASSED")) << outcome.out;
}
