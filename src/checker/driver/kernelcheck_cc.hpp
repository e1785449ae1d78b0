// The command kernelcheck-cc: stands in for nvcc and hipcc.
#pragma once

#include <cstdio>
#include <map>
#include <string>

#include "kernelcheck.hpp"

namespace driver {

inline constexpr const char* kernelcheck_cc_usage = R"(usage: kernelcheck-cc [FLAG...] FILE...
Takes the flags of nvcc and hipcc, and builds a program that runs on the CPU and checks itself.
  make NVCC=kernelcheck-cc
  cmake -B build -DCMAKE_TOOLCHAIN_FILE=$(kernelcheck --toolchain)
The program reads the options of kernelcheck, such as --quick, from KERNELCHECK_OPTIONS.)";

// Build files look for the word "release".
inline int print_version() {
  std::printf("kernelcheck-cc %s\nIt stands in for hipcc 6.2 and for nvcc, release 12.4, V12.4.0\n",
              version);
  return 0;
}

// Preprocessed text, and rules for make. Several sources may share one file.
inline void write_texts(const Build& build, const Flags& flags) {
  std::map<std::string, std::string> texts;
  for (const Unit& unit : build.units) {
    if (flags.product == Product::text) texts[flags.output] += unit.text();
    const std::string usual = flags.product == Product::rules
                                  ? flags.output
                                  : fs::path(unit.output()).replace_extension(".d").string();
    if (!unit.rules().empty())
      texts[flags.rules_file.empty() ? usual : flags.rules_file] += unit.rules();
  }
  for (const auto& [path, text] : texts) {
    if (path.empty()) {
      std::fputs(text.c_str(), stdout);
    } else if (!(std::ofstream(path) << text << std::flush)) {
      throw Failure("cannot write '" + path + "'");
    }
  }
}

inline void make_product(const Build& build, const Flags& flags) {
  const auto output_or = [&](const char* usual) {
    return flags.output.empty() ? usual : flags.output;
  };
  const auto join = [&](const Words& objects, const std::string& output) {
    build.require(Words{CLANG, "-r", "-nostdlib", "-o", output} + objects);
  };
  switch (flags.product) {
    case Product::object:
      for (const Unit& unit : build.units) join(unit.objects, unit.output());
      return;
    case Product::device_link:  // The objects need no such step, so its result is empty.
      return build.require({CLANG, "-c", "-x", "c", "/dev/null", "-o", output_or("a_dlink.o")});
    case Product::archive:
      fs::remove(output_or("a.a"));
      return build.require(Words{"ar", "qcs", output_or("a.a")} + build.objects());
    case Product::shared:
      return build.link(output_or("a.out"), {"-shared"});
    case Product::program:
    case Product::run:
      return build.link(output_or("a.out"));
    case Product::text:
    case Product::rules:
      return;
  }
}

inline int kernelcheck_cc(Workplace& workplace, const Words& words) {
  const std::string first = words.empty() ? "" : words[0];
  if (first == "-h" || first == "--help") return std::puts(kernelcheck_cc_usage), 0;
  if (first == "-V" || first == "--version") return print_version();
  if (matches("^-(dumpversion$|dumpmachine$|print-)", first)) return workplace.run({CLANG, first});
  FlagReader reader(workplace, "Options for the run go into KERNELCHECK_OPTIONS");
  reader.read(words);
  const Flags& flags = reader.flags;
  if (flags.sources.empty() && flags.libraries.empty()) {
    if (flags.verbose) return print_version();
    throw Failure("name a file to compile or to link");
  }
  if (flags.product == Product::object && !flags.output.empty() && flags.sources.size() > 1)
    throw Failure("-o names one object, but there are several sources");
  for (const Source& source : flags.sources) {
    if (std::error_code ignored; fs::equivalent(source.path, flags.output, ignored))
      throw Failure("'" + flags.output + "' is an input, not an output");
  }

  Build build(workplace, flags);
  const bool only_reads = flags.product == Product::text || flags.product == Product::rules;
  build.for_each_unit([&](Unit& unit) {
    return unit.settle_language(true), only_reads ? unit.preprocess() : unit.build(true);
  });
  build.print_notes(stderr);
  make_product(build, flags);
  write_texts(build, flags);
  if (flags.product != Product::run) return 0;
  workplace.leave_signals_to_child();
  return workplace.run({fs::absolute(flags.output.empty() ? "a.out" : flags.output)});
}

}  // namespace driver
