// A folder in which the installed commands are on the PATH, and no vendor's compiler is.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "shell.hpp"

class Installed : public testing::Test {
 protected:
  void SetUp() override {
    const Outcome outcome =
        run("cmake --install " + quote(binary_dir) +
                " --prefix . && IFS=: && for from in $PATH; do cp -sn \"$from\"/* bin; done; "
                "rm -f bin/nvcc* bin/hip* bin/clang* bin/roc*; test -x bin/kernelcheck-cc",
            prefix_.path);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  [[nodiscard]] Outcome shell(const std::string& command) const {
    return run(
        "export PATH=" + quote(prefix_.path / "bin") + " " + shared_checker_build + "; " + command,
        folder.path);
  }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((folder.path / name).parent_path());
    static_cast<void>(folder.write(name, text));
  }

  TemporaryFolder folder;

 private:
  TemporaryFolder prefix_;
};
