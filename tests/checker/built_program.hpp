// A program that is compiled once, and then checked with many options and arguments.
#pragma once

#include <set>
#include <string>

#include "check.hpp"

class BuiltProgram {
 public:
  explicit BuiltProgram(const std::string& file, const std::string& flags = "")
      : source_(lines_of(read_file(source_dir / file))), file_(file) {
    const Outcome built = ::run(shared_checker_build + " bash src/checker/driver/kernelcheck-cc " +
                                flags + " " + quote(file) + " -o " + quote(scratch("program")));
    if (built.status != 0) throw std::runtime_error(built.err);
  }

  // `before` is shell text, such as a ulimit.
  [[nodiscard]] Outcome run(const std::string& arguments, const std::string& options = "",
                            const std::string& before = "") const {
    return ::run(before + " KERNELCHECK_OPTIONS=" + quote(options) + " " +
                 quote(scratch("program")) + " " + arguments);
  }

  [[nodiscard]] fs::path scratch(const std::string& name) const { return folder_.path / name; }

  // The number of the line that ends in the comment `// @mark`.
  [[nodiscard]] std::string line(const std::string& mark) const {
    for (std::size_t i = 0; i < source_.size(); ++i) {
      if (contains(source_[i] + "\n", "// @" + mark + "\n")) return std::to_string(i + 1);
    }
    throw std::runtime_error("no line is marked " + mark);
  }

  [[nodiscard]] std::string heading(const std::string& mark, const std::string& kind) const {
    return file_ + ":" + line(mark) + ": error: " + kind;
  }

 private:
  TemporaryFolder folder_;
  std::vector<std::string> source_;
  std::string file_;
};

using Headings = std::set<std::string>;

inline Headings headings_in(const Outcome& outcome) {
  Headings headings;
  for (const std::string& line : lines_of(outcome.err)) {
    if (contains(line, ": error: ")) headings.insert(line);
  }
  return headings;
}
