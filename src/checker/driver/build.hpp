// All the files of one command: they are built side by side, and linked.
#pragma once

#include <llvm/Support/Threading.h>

#include <atomic>
#include <cstdio>
#include <deque>
#include <functional>
#include <future>
#include <set>
#include <string>

#include "unit.hpp"

namespace driver {

class Build {
 public:
  Build(Workplace& workplace, const Flags& flags)
      : workplace_(workplace), flags_(flags), gpu_(flags) {
    for (const Source& source : flags.sources)
      units.emplace_back(workplace, flags, gpu_, source, units.size());
  }

  // As many run at once as there are cores.
  void for_each_unit(const std::function<bool(Unit&)>& step) {
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> failed = false;
    const auto work = [&] {
      for (std::size_t i = 0; (i = next++) < units.size();) {
        if (!step(units[i])) failed = true;
      }
    };
    std::vector<std::future<void>> workers(llvm::hardware_concurrency().compute_thread_count());
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : workers) worker.get();
    for (const Unit& unit : units) std::fputs(unit.errors.c_str(), stderr);
    if (failed) throw Failure("");
  }

  void print_notes(FILE* stream) const {
    std::set<std::string> printed;
    for (const Unit& unit : units) {
      for (const Remark& remark : unit.facts.notes) {
        const std::string text = text_of(remark, "note: ");
        if (printed.insert(text).second) std::fputs(text.c_str(), stream);
      }
    }
    std::fflush(stream);
  }

  [[nodiscard]] Words objects() const {
    Words all;
    for (const Unit& unit : units) all += unit.objects;
    return all;
  }

  // An object or a library may have it too, and then the linker is the judge.
  void require_main() const {
    std::vector<Remark> starts;
    for (const Unit& unit : units) {
      if (unit.facts.has_main || unit.facts.library_folders.empty()) return;
      for (const Remark& start : unit.facts.starts) {
        const auto same = [&](const Remark& known) { return known.text == start.text; };
        if (llvm::none_of(starts, same)) starts.push_back(start);
      }
    }
    if (llvm::all_of(flags_.libraries, [](const std::string& one) { return one == "-lm"; }))
      throw Failure(advice_without_main(starts));
  }

  // The tool says for itself what went wrong.
  void require(const Words& command) const {
    if (workplace_.run(command) != 0) throw Failure("");
  }

  void link(const std::string& output, const Words& more = {}) const {
    require(Words{CLANG, "-pthread", "-o", output} + more + objects() + flags_.libraries +
            Words{"-L" + tools().string(), "-Wl,--no-as-needed", "-lchecker", "-Xlinker", "-rpath",
                  "-Xlinker", tools()} +
            (flags_.verbose ? Words{"-v"} : Words{}));
  }

  std::deque<Unit> units;

 private:
  Workplace& workplace_;
  const Flags& flags_;
  Gpu gpu_;
};

}  // namespace driver
