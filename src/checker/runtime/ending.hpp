// Ends a run, however it ends: prints the counts and the summary, and leaves files for the driver.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <string>
#include <utility>

#include <kernelcheck/tally.hpp>

#include "../analyses/all.hpp"
#include "../report/counts.hpp"
#include "../report/json.hpp"
#include "../report/picture.hpp"
#include "mode.hpp"

namespace checker {

inline std::size_t launches = 0;
inline const pid_t checked_process = getpid();

// `cut_short` is the verdict on a program that was not allowed to finish.
inline void end_run(const char* cut_short = nullptr) {
  static bool ended = false;
  mode = Mode::unwatched;
  if (getpid() != checked_process || std::exchange(ended, true)) return;
  if (running.launch != nullptr) tell_all([](auto& analysis) { analysis.launch_ends(); });
  const auto leave = [](const char* name, const std::string& text) {
    std::ofstream(settings.results + "/" + name) << text;
  };
  const std::size_t found = findings.all().size();
  if (settings.json) {
    leave("json", json::report(the<Traffic>().all(), launches, cut_short == nullptr));
  }
  if (settings.picture) leave("picture", Picture(the<Traffic>().all()).svg());
  if (settings.counts) {
    print_counts(the<Traffic>().all());
    if (launches == 0) std::printf("checker: no kernel was launched, so none was checked\n");
    std::printf("checker: %s in %s%s\n", counted(found, "finding").c_str(),
                counted(launches, "launch", "es").c_str(),
                cut_short != nullptr ? ", before it was cut short" : "");
  }
  std::fflush(nullptr);
  leave("verdict", found > 0 ? "findings" : cut_short != nullptr ? cut_short : "clean");
}

}  // namespace checker
