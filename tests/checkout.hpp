// A copy of the checkout, in which a test may edit files and run make.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "shell.hpp"

class Checkout : public testing::Test {
 protected:
  Checkout() {
    for (const char* name : {"Makefile", "CMakeLists.txt", "cmake", "src"}) {
      fs::copy(source_dir / name, folder.path / name, fs::copy_options::recursive);
    }
  }

  // Puts a script in a command's place.
  void mock(const std::string& name, const std::string& script) const {
    fs::permissions(folder.write(name, "#!/bin/sh\n" + script + "\n"), fs::perms::owner_all);
  }

  void hide_gpus() const {
    for (const char* probe : {"rocminfo", "nvidia-smi"}) mock(probe, "exit 1");
  }

  [[nodiscard]] Outcome shell(const std::string& command) const {
    return run("export PATH=\"$PWD:$PATH\" " + shared_checker_build + "; " + command, folder.path);
  }

  [[nodiscard]] Outcome make(const std::string& arguments = "") const {
    return shell("make " + arguments);
  }

  TemporaryFolder folder;
};
