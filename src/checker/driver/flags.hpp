// Reads a compiler's flags, for both commands. flags.txt gives the meaning of each.
#pragma once

#include <fnmatch.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <cstdio>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "refusals.hpp"

namespace driver {

enum class Language { unknown, cuda, hip, cxx, c, assembly, object };
enum class Product { program, run, object, device_link, archive, shared, text, rules };

struct Source {
  std::string path;
  Language language;
  Words calls = {};  // They make its main().
};

struct Flags {
  std::vector<Source> sources;
  Product product = Product::program;
  Language language = Language::unknown;  // Of the last -x.
  std::string output, output_folder, standard = "c++17";
  std::string arch, rules, rules_file;  // `rules` is -MD or -MMD, if they are wanted.
  Words gpus, rules_targets;
  std::set<int> architectures;  // What nvcc compiles for, which may be older than its GPUs.
  Words nvcc_macros;            // Those that these flags make nvcc define.
  Words cccl_folders;           // The searched ones that may hold CUB, Thrust and libcu++.
  Words macros, searches, both_sides, host_only, libraries;
  bool debug = false, relaxed_constexpr = false, fuses = true, verbose = false;
};

inline void note(const std::string& text) {
  std::fprintf(stderr, "kernelcheck: note: %s\n", text.c_str());
}

// 90 for sm_90a, and 0 for one of AMD's.
inline int number_of(const std::string& gpu) {
  return StringRef(gpu).starts_with("sm_") ? std::atoi(gpu.c_str() + 3) : 0;
}

// nvcc takes -DA=1,B as two names. For other compilers the comma belongs to A's value, unless each
// part has a value of its own.
inline Words with_lists_split(const Words& macros, Language language) {
  const std::string name = "[A-Za-z_][A-Za-z0-9_]*";
  const std::string item = name + (language == Language::cuda ? R"((=[^,"\\]*)?)" : "=[^,]*");
  const std::string list = "^-D(" + name + ",.*|(" + item + ",)+" + item + ")$";
  Words all;
  for (const std::string& macro : macros) {
    if (!matches(list, macro)) {
      all.push_back(llvm::join(llvm::split(macro, "\\,"), ","));
      continue;
    }
    for (const StringRef one : llvm::split(StringRef(macro).drop_front(2), ','))
      all.push_back("-D" + one.str());
  }
  return all;
}

class FlagReader {
 public:
  // `advice` follows the complaint about an unknown option.
  FlagReader(Workplace& workplace, std::string advice)
      : workplace_(workplace), advice_(std::move(advice)) {
    std::istringstream lines(read_file(tools() / "checker/driver/flags.txt"));
    for (std::string line, meaning, spelling; std::getline(lines, line);) {
      std::istringstream words(line);
      if (!(words >> meaning) || meaning[0] == '#') continue;
      while (words >> spelling) meanings_[spelling] = meaning;
    }
  }

  void read(const Words& words) {
    for (std::size_t i = 0; i < words.size();)
      i += read(words[i], i + 1 < words.size() ? words[i + 1] : "");
  }

  // Returns how many of the two words the flag or the file takes.
  std::size_t read(const std::string& word, const std::string& next) {
    if (word.empty() || word[0] != '-') return add_file(word), 1;
    // These take a value from nvcc, and none from hipcc.
    if (matches("^(-O [0-3]|-Werror "
                "(all-warnings|cross-execution-space-call|reorder|default-stream-launch|"
                "missing-launch-bounds|ext-lambda-captures-this|deprecated-declarations)(,.*)?)$",
                word + " " + next)) {
      return 2;
    }
    const std::string name = word.substr(0, word.find('='));
    llvm::SmallVector<StringRef> parts;
    if (takes_value(name)) {
      const std::string value = name == word ? next : word.substr(name.size() + 1);
      if (value.empty()) throw Failure(name + " needs a value");
      return obey(name, value), name == word ? 2 : 1;
    }
    if (meanings_.count(word) > 0) return obey(word, word), 1;
    if (matches("^(-[DILUlox]|-isystem|-M[FTQ])(.+)", word, &parts))
      return obey(parts[1].str(), parts[2].str()), 1;
    // Backwards, so that -Wl,* comes before -W*.
    for (const auto& [spelling, meaning] : llvm::reverse(meanings_)) {
      if (fnmatch(spelling.c_str(), word.c_str(), 0) == 0) return obey(spelling, word), 1;
    }
    return pass_on(word), 1;
  }

  Flags flags;

 private:
  [[nodiscard]] bool takes_value(const std::string& name) const {
    return meanings_.count(name) > 0 && meanings_.at(name).back() == '=';
  }

  // nvcc takes lists.
  static Words items_in(const std::string& list) {
    if (std::error_code ignored; fs::exists(list, ignored)) return {list};
    Words items;
    for (const StringRef item : llvm::split(list, ',')) items.push_back(item.str());
    return items;
  }

  // A flag that takes no value is its own.
  void obey(const std::string& spelling, const std::string& value) {
    const auto each = [&](const std::function<void(const std::string&)>& take) {
      llvm::for_each(items_in(value), take);
    };
    const auto make = [&](Product product) {
      flags.product = flags.product == Product::device_link ? flags.product : product;
    };
    const std::map<std::string, std::function<void()>> deeds{
        {"object", [&] { make(Product::object); }},
        {"device_link", [&] { make(Product::device_link); }},
        {"archive", [&] { make(Product::archive); }},
        {"shared", [&] { make(Product::shared); }},
        {"text", [&] { make(Product::text); }},
        {"run", [&] { make(Product::run); }},
        {"output=", [&] { flags.output = value; }},
        {"folder=", [&] { flags.output_folder = value; }},
        {"language=", [&] { choose_language(value); }},
        {"standard=", [&] { choose_standard(value); }},
        {"responses=", [&] { each([&](const std::string& file) { read_response_file(file); }); }},
        {"gpu=", [&] { add_gpus(value, true); }},
        {"code=", [&] { add_gpus(value, false); }},
        {"model=", [&] { flags.arch = value; }},
        {"debug", [&] { flags.debug = true; }},
        {"device_debug",
         [&] { flags.debug = true, flags.nvcc_macros.emplace_back("-D__CUDACC_DEBUG__"); }},
        {"separate_object", [&] { make(Product::object), choose_separate("true"); }},
        {"separate=", [&] { choose_separate(value); }},
        {"relaxed",
         [&] {
           flags.relaxed_constexpr = true,
           flags.macros.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
         }},
        {"lambdas", [&] { flags.macros.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__"); }},
        {"stream=", [&] { choose_default_stream(value); }},
        {"fusing=", [&] { flags.fuses = value != "false" && value != "off"; }},
        {"verbose", [&] { flags.verbose = true; }},
        {"define=", [&] { flags.macros.push_back("-D" + value); }},
        {"undefine=",
         [&] { each([&](const std::string& name) { flags.macros.push_back("-U" + name); }); }},
        {"include=", [&] { each([&](const std::string& folder) { search("-I", folder); }); }},
        {"system=", [&] { each([&](const std::string& folder) { search("-isystem", folder); }); }},
        {"pre_include=",
         [&] { each([&](const std::string& file) {
                 flags.searches += {"-include", file};
               }); }},
        {"searched=",
         [&] {
           flags.searches += {spelling, value};
         }},
        {"rules", [&] { flags.product = Product::rules, flags.rules = "-MD"; }},
        {"own_rules", [&] { flags.product = Product::rules, flags.rules = "-MMD"; }},
        {"depend", [&] { flags.rules = "-MD"; }},
        {"own_depend", [&] { flags.rules = "-MMD"; }},
        {"rules_file=", [&] { flags.rules_file = value; }},
        {"rules_target=",
         [&] {
           flags.rules_targets += {spelling == "-MQ" ? "-MQ" : "-MT", value};
         }},
        {"host=", [&] { read_host_flags(value); }},
        {"linker=", [&] { flags.libraries.push_back("-Wl," + replaced(value, " +-", ",-")); }},
        {"library=",
         [&] { each([&](const std::string& name) { add_library(name, "-l" + name); }); }},
        {"library_path=",
         [&] {
           each([&](const std::string& folder) { flags.libraries.push_back("-L" + folder); });
         }},
        {"link", [&] { flags.libraries.push_back(value); }},
        {"openmp",
         [&] {
           flags.both_sides.emplace_back("-fopenmp"), flags.libraries.emplace_back("-fopenmp");
         }},
        {"gpu_code",
         [&] {
           throw Failure("the checker cannot model " + value + ": it makes no code for a GPU");
         }},
        {"nothing", [] {}},
        {"nothing=", [] {}}};
    deeds.at(meanings_.at(spelling))();
  }

  static std::string replaced(std::string text, const char* pattern, const char* with) {
    while (matches(pattern, text)) text = llvm::Regex(pattern).sub(with, text);
    return text;
  }

  // Clang says whether it knows a flag that the table lacks.
  void pass_on(const std::string& flag) {
    if ((!for_host_ && !matches("^-[fm]", flag)) ||
        workplace_.run({CLANG, flag, "-fsyntax-only", "-x", "c++", "/dev/null"}, "/dev/null") !=
            0) {
      throw Failure("unknown option '" + flag + "'. " + advice_);
    }
    (flag[1] == 'm' ? flags.host_only : flags.both_sides).push_back(flag);
  }

  void add_file(const std::string& path) {
    if (std::error_code ignored; path[0] == '@' && !fs::is_regular_file(path, ignored))
      return read_response_file(path.substr(1));
    if (matches("\\.(a|so|so\\.[0-9.]+)$", path))
      return add_library(fs::path(path).filename(), path);
    flags.sources.push_back({path[0] == '@' ? "./" + path : path, flags.language});
  }

  void choose_language(const std::string& name) {
    const std::map<std::string, Language> languages{
        {"cu", Language::cuda}, {"cuda", Language::cuda}, {"hip", Language::hip},
        {"c++", Language::cxx}, {"c", Language::c},       {"none", Language::unknown}};
    if (languages.count(name) == 0)
      throw Failure("unknown language '" + name + "' after -x. Choose from: cu hip c++ c");
    flags.language = languages.at(name);
  }

  void choose_standard(const std::string& name) {
    if (StringRef(name).contains("++"))
      flags.standard = replaced(name, "(98|03|0x|11|1y|14)$", "17");
  }

  void choose_default_stream(const std::string& kind) {
    if (kind == "per-thread") flags.macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  }

  void choose_separate(const std::string& answer) {
    flags.nvcc_macros.emplace_back(answer == "true" ? "-D__CUDACC_RDC__" : "-U__CUDACC_RDC__");
  }

  static Words words_in(StringRef text, const std::string& name) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> words;
    text.consume_front("\xEF\xBB\xBF");
    // An open quote takes in the word that is added here.
    llvm::cl::TokenizeGNUCommandLine((text + "\n end").str(), saver, words);
    if (StringRef(words.pop_back_val()) != "end") throw Failure(name + " has an unmatched quote");
    return {words.begin(), words.end()};
  }

  void read_response_file(const std::string& path) {
    if (!std::ifstream(path) || fs::is_directory(path))
      throw Failure("cannot read the response file '" + path + "'");
    if (++responses_read_ == 100) throw Failure("the response file '" + path + "' names itself");
    read(words_in(read_file(path), "'" + path + "'"));
  }

  // Commas part the flags, but for those within a flag for the linker.
  void read_host_flags(const std::string& list) {
    const bool before = std::exchange(for_host_, true);
    read(words_in(StringRef(list).starts_with("-Wl,") ? list : replaced(list, "(^|[^\\]),", "\\1 "),
                  "-Xcompiler"));
    for_host_ = before;
  }

  // A toolkit's own headers must never be taken for ours. Where others lie among them, they come
  // last.
  void search(const char* flag, const std::string& folder) {
    const auto holds = [&](const char* header) { return bool(std::ifstream(folder + header)); };
    if (holds("/cub/cub.cuh") || holds("/cccl/cub/cub.cuh")) flags.cccl_folders.push_back(folder);
    if (!holds("/cuda_runtime.h") && !holds("/hip/hip_runtime.h") && !holds("/cub/cub.cuh")) {
      flags.searches += {flag, folder};
    } else if (!matches("/((cuda.*|rocm.*|hip|targets/.*)/include|cccl)/?$", folder)) {
      flags.searches += {"-idirafter", folder};
    }
  }

  void add_library(const std::string& name, const std::string& for_linker) {
    if (matches("^(lib)?(cuda|cudart|cudart_static|cudadevrt|culibos|amdhip64|hip_hcc|hsa-"
                "runtime64|cublas(Lt)?(_static)?|hipblas|nvToolsExt|(rocprofiler-sdk-)?roctx(64)?)("
                "\\..*)?$",
                name))
      return;
    const std::string feature = std::ifstream(for_linker) ? "" : feature_in(name);
    if (!feature.empty())
      throw Failure("the checker cannot model " + feature + " (" + for_linker + ")");
    flags.libraries.push_back(for_linker);
  }

  // From any of: sm_80, arch=compute_80,code=[sm_80], gfx90a:xnack-. The others choose no GPU.
  void add_gpus(const std::string& text, bool first_is_architecture) {
    if (text == "native" || text == "all" || text == "all-major") return;
    const std::size_t before = flags.gpus.size();
    llvm::SmallVector<StringRef> parts;
    for (StringRef rest = text;
         matches("((sm|compute|lto)(_[0-9]+[af]?)|gfx[0-9a-f]+)(.*)", rest, &parts);
         rest = parts[4]) {
      flags.gpus.push_back(parts[2].empty() ? parts[1].str() : "sm" + parts[3].str());
    }
    if (flags.gpus.size() == before) throw Failure("no model of '" + text + "'");
    if (first_is_architecture) flags.architectures.insert(number_of(flags.gpus[before]));
  }

  Workplace& workplace_;
  std::string advice_;
  std::map<std::string, std::string> meanings_;
  int responses_read_ = 0;
  bool for_host_ = false;
};

}  // namespace driver
