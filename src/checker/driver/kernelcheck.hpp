// The command kernelcheck: builds a program, and runs it.
#pragma once

#include <llvm/Support/Program.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "../runtime/settings.hpp"
#include "build.hpp"

namespace driver {

inline constexpr const char* version = "0.3.0";

inline constexpr const char* kernelcheck_usage =
    R"(usage: kernelcheck [OPTION...] FILE... [-- ARGUMENT...]
Runs a HIP or CUDA program on the CPU, and reports the faults of its kernels.
  -I DIR, -D NAME[=VALUE], -std=STANDARD, -L DIR, -l LIBRARY, and the other usual flags
                     as for nvcc or hipcc; C++17 is the least
  --arch ARCH        the GPU to model: sm_90 (an H100; default), another sm_, gfx90a, gfx942,
                     gfx950, gfx1030, gfx1100 or gfx1201
  --multiprocessors N  give the GPU so many, in place of its own number
  --call STATEMENTS  run these at the end of the first file, as its main(); may be repeated
  --quick            for large programs: watch some blocks of every different launch
  --kernel PATTERN   watch only the kernels whose name matches
  --leaks            make memory that is never freed a finding
  --gdb              run in gdb, and stop at the first finding
  --banks            show the bank that each lane hits
  --json FILE        write the findings and counts as JSON
  --sarif FILE       write the findings as SARIF
  --picture FILE     draw the costly accesses as SVG
  --replay FILE      write a page that plays the run, step by step
  --no-counts        print findings only
  --timeout SECONDS  stop the program after so long, and say where it was
  --toolchain        print the path of a CMake toolchain file, which builds with kernelcheck-cc
  --help, --version
Exit status: 0 clean, 1 findings, 2 bad usage or does not build, 3 the program itself failed
with no finding, 4 out of time or memory, 5 inconclusive.)";

// How many words an option of the run takes, or 0 if this is none.
inline std::size_t words_of_run_option(const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  for (const option& known : checker::run_options) {
    if (known.name == nullptr || name != std::string("--") + known.name || name == "--arch" ||
        name == "--verdict")
      continue;
    return known.has_arg == required_argument && name == word ? 2 : 1;
  }
  return 0;
}

// As KERNELCHECK_OPTIONS takes them.
inline std::string quoted(const Words& words) {
  std::string text;
  for (const std::string& word : words)
    text += " '" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
  return text;
}

// The program leaves the check's own status in a file. That is 0 if its own status decides.
inline int status_for(const std::string& verdict, int status, bool explains) {
  if (verdict.empty()) {
    std::fprintf(stderr, "kernelcheck: the program was killed (status %d) before the check ended\n",
                 status);
    return 3;
  }
  if (verdict != "0" || status == 0) return std::stoi(verdict);
  if (explains)
    std::fprintf(stderr, "kernelcheck: no finding, but the program itself failed with status %d\n",
                 status);
  return 3;
}

inline int kernelcheck(Workplace& workplace, const Words& words) {
  FlagReader reader(workplace, "Try --help; a program's own arguments go after --");
  Words options, calls;
  std::size_t i = 0;
  while (i < words.size() && words[i] != "--") {
    const std::string& word = words[i];
    if (word == "-h" || word == "--help") return std::puts(kernelcheck_usage), 0;
    if (word == "--version") return std::printf("kernelcheck %s\n", version), 0;
    if (word == "--toolchain")
      return std::printf("%s/checker/driver/cmake/toolchain.cmake\n",
                         std::getenv("KERNELCHECK_SOURCES")),
             0;
    if (word == "--call" || StringRef(word).starts_with("--call=")) {
      if (word == "--call" && ++i == words.size()) throw Failure("--call needs a value");
      calls.push_back(word == "--call" ? words[i] : word.substr(word.find('=') + 1));
      ++i;
      continue;
    }
    const std::size_t count = std::min(words_of_run_option(word), words.size() - i);
    options.insert(options.end(), &word, &word + count);
    i += count > 0 ? count : reader.read(word, i + 1 < words.size() ? words[i + 1] : "");
  }
  const checker::Settings settings = checker::settings_from(options);
  if (reader.flags.sources.empty()) throw Failure("name a HIP or CUDA source file. Try --help");
  if (settings.gdb && !llvm::sys::findProgramByName("gdb"))
    throw Failure("--gdb needs gdb, and finds none");
  reader.flags.debug = settings.gdb;
  reader.flags.sources[0].calls = calls;

  Build build(workplace, reader.flags);
  build.for_each_unit(
      [&](Unit& unit) { return unit.settle_language(false), unit.build(settings.samples()); });
  const std::string program = workplace.file("program"), verdict = workplace.file("verdict");
  build.require_main();
  build.link(program);
  build.print_notes(settings.counts ? stdout : stderr);

  setenv("KERNELCHECK_OPTIONS", quoted(options + Words{"--verdict", verdict}).c_str(), 1);
  unsetenv("KERNELCHECK_JOURNAL");
  Words command = settings.gdb
                      ? Words{"gdb",    "-q",   "-x", tools() / "checker/driver/first_finding.gdb",
                              "--args", program}
                      : Words{program};
  command.insert(command.end(), words.begin() + std::ptrdiff_t(std::min(i + 1, words.size())),
                 words.end());
  workplace.leave_signals_to_child();
  const int status = workplace.run(command);
  return status_for(read_file(verdict), status, settings.counts);
}

}  // namespace driver
