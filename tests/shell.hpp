// Runs commands as a user would, and reads what they leave.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace fs = std::filesystem;

inline const fs::path source_dir = SOURCE_DIR;
inline const fs::path binary_dir = BINARY_DIR;

inline std::string read_file(const fs::path& path) {
  const std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

inline std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

inline std::string quote(const std::string& word) {
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return text + "'";
}

// Its name has a space, so that every test also tries such a path.
struct TemporaryFolder {
  TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "dynamic shared XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    path = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { fs::remove_all(path); }

  [[nodiscard]] fs::path write(const std::string& name, const std::string& text) const {
    std::ofstream(path / name) << text;
    return path / name;
  }

  fs::path path;
};

struct Outcome {
  int status;
  std::string out, err;
};

// What an enclosing `make test` exported must not reach the command.
inline Outcome run(const std::string& command, const fs::path& directory = source_dir) {
  const TemporaryFolder streams;
  const std::string line =
      "unset MAKEFLAGS MAKELEVEL PLATFORM ARCH ARGS FILE BANKS N PICTURE; cd " + quote(directory) +
      " && (" + command + ") >" + quote(streams.path / "out") + " 2>" + quote(streams.path / "err");
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read_file(streams.path / "out"), read_file(streams.path / "err")};
}

// Put before a command, so that all tests share one build of the checker.
inline const std::string shared_checker_build =
    "CHECKER_BUILD_DIR=" + quote(binary_dir / "checker");

inline std::string program(const std::string& name) {
  return quote(binary_dir / name) + " ";
}

inline bool built_for_gpu() {
  return std::string(PLATFORM) != "cpu";
}
inline bool device_present() {
  return !contains(run(program("exe") + "0 0").err, "no GPU found");
}

class WithDevice : public testing::Test {
 protected:
  void SetUp() override {
    if (!device_present()) GTEST_SKIP() << "built for a GPU, and there is none";
  }
};
