// Has Clang read one side of one file, and make IR of it.
#pragma once

#include <llvm/Support/CachePruning.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

#include <string>

#include "gpu.hpp"

namespace driver {

inline std::string hash_of(const Words& words) {
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(words, "\n")));
}

inline bool is_gpu_code(Language language) {
  return language == Language::cuda || language == Language::hip;
}

class Clang {
 public:
  // Its files are named after `stem`. `more` is flags that may change what the prelude means.
  Clang(Workplace& workplace, const Flags& flags, const Gpu& gpu, Source source, bool on_device,
        const std::string& stem, const Words& more = {})
      : workplace_(workplace),
        flags_(flags),
        source_(std::move(source)),
        on_device_(on_device),
        stem_(stem + (on_device ? ".device" : ".host")),
        command_(command_for(gpu) + more) {
    if (!gpu.amd()) rules_.emplace_back("nvidia");
    if (!gpu.amd() && !flags.relaxed_constexpr) rules_.emplace_back("strict");
  }

  // Both return whether the file is well formed. `more` is for this file only.
  bool preprocess(const Words& more) {
    return run(prelude() + more + Words{"-E", "-o", file(".ii")});
  }

  bool compile(const Words& more) {
    Words plugin{"-fplugin=" + (tools() / "plugin.so").string()};
    for (const std::string& argument : Words{file(".json"), tools()} + rules_)
      plugin += {"-Xclang", "-plugin-arg-kernelcheck", "-Xclang", argument};
    const std::string header = is_gpu_code(source_.language) ? precompiled_prelude() : "";
    return run((header.empty() ? prelude() : Words{"-Xclang", "-include-pch", "-Xclang", header}) +
               plugin + more + Words{"-c", "-emit-llvm", "-o", file(".bc")});
  }

  [[nodiscard]] std::string file(const char* ending) const { return stem_ + ending; }

  // The plugin writes each text in hexadecimal, since a path may hold any bytes.
  void add_facts(lower::Facts& facts) const {
    const llvm::json::Value all = llvm::cantFail(llvm::json::parse(read_file(file(".json"))));
    const auto list = [&](const char* key) { return *all.getAsObject()->getArray(key); };
    const auto text = [](const llvm::json::Value& value) {
      return llvm::fromHex(*value.getAsString());
    };
    facts.has_main |= *all.getAsObject()->getBoolean("has_main");
    for (const llvm::json::Value& folder : list("library_folders"))
      facts.library_folders.push_back(text(folder));
    for (const auto& [key, remarks] : {std::pair("notes", &facts.notes),
                                       {"allowances", &facts.allowances},
                                       {"starts", &facts.starts}}) {
      for (const llvm::json::Value& remark : list(key)) {
        const llvm::json::Array& parts = *remark.getAsArray();
        remarks->push_back({text(parts[0]), unsigned(*parts[1].getAsInteger()), text(parts[2])});
      }
    }
  }

 private:
  // With -O1 and no passes, Clang marks where each variable begins and ends, and optimises nothing.
  [[nodiscard]] Words command_for(const Gpu& gpu) const {
    Words all{CLANG,
              "-O1",
              "-Xclang",
              "-disable-llvm-passes",
              "-Wno-everything",
              "-ferror-limit=5",
              "-fPIC",
              "-fno-strict-aliasing",
              "-Xclang",
              "-no-enable-noundef-analysis",
              flags_.debug ? "-g" : "-gline-tables-only",
              "-fdebug-compilation-dir=."};
    if (flags_.debug) all += {"-fdebug-compilation-dir=" + fs::current_path().string() + "/."};
    for (const char* const folder : {"platform/cpu", "checker/include", "include"})
      all += {"-isystem", tools() / folder};
    all += gpu.macros(source_.language, on_device_) + flags_.macros + flags_.both_sides;
    if (!on_device_) all += flags_.host_only + Words{"-ffp-contract=off"};
    // A copy that seems needless must still reach its hook.
    for (const char* const name : {"memcpy", "memmove", "memset", "strcpy"}) {
      if (!on_device_) all += {std::string("-fno-builtin-") + name};
    }
    if (source_.language == Language::c) return all + Words{"-x", "c"};
    all += {"-std=" + flags_.standard, "-Xclang", "-fno-cxx-modules", "-x",
            is_gpu_code(source_.language) ? "cuda" : "c++"};
    if (!is_gpu_code(source_.language)) return all;
    // Clang's CUDA mode needs no toolkit. AMD's models differ only by their macros.
    all += {"-nocudainc",
            "-nocudalib",
            "--cuda-path=/none",
            "--cuda-gpu-arch=sm_90",
            "--cuda-feature=+ptx83",
            "-Xclang",
            "-target-sdk-version=12.3",
            "-Xclang",
            "-fcuda-allow-variadic-functions"};
    if (!on_device_)
      return all + Words{"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                         "/dev/null"};
    const std::string checks =
        "signed-integer-overflow,shift-exponent,float-cast-overflow,integer-divide-by-zero";
    all += {"--cuda-device-only",
            "-fno-discard-value-names",
            "-fno-math-errno",
            "-Xclang",
            "-fsanitize=return,unreachable," + checks,
            "-Xclang",
            "-fsanitize-recover=" + checks};
    return flags_.debug ? all + Words{"--cuda-noopt-device-debug"} : all;
  }

  [[nodiscard]] Words prelude() const {
    if (source_.language == Language::c) return {};
    return {"-include",
            is_gpu_code(source_.language) ? "kernelcheck/prelude.hpp" : "kernelcheck/keywords.hpp"};
  }

  // The prelude would take most of a small file's time. Empty if it cannot be kept.
  [[nodiscard]] std::string precompiled_prelude() const {
    std::string kept = tools() / ("llvmcache-" + hash_of(command_));
    if (std::ifstream(kept)) return kept;
    const std::string prelude = tools() / "checker/include/kernelcheck/prelude.hpp";
    if (workplace_.run(command_ + Words{"-fsyntax-only", "-Xclang", "-emit-pch", "-Xclang", "-o",
                                        "-Xclang", kept, prelude},
                       file(".log")) != 0)
      return "";
    llvm::CachePruningPolicy policy;
    policy.Interval = std::chrono::seconds(0);
    policy.MaxSizeBytes = std::uint64_t{400} << 20;
    policy.MaxSizePercentageOfAvailableSpace = 0;
    llvm::pruneCache(tools().string(), policy);
    return kept;
  }

  bool run(const Words& more) {
    return workplace_.run(command_ + more + flags_.searches + Words{source_.path}, file(".log")) ==
           0;
  }

  Workplace& workplace_;
  const Flags& flags_;
  Source source_;
  bool on_device_;
  std::string stem_;
  Words command_, rules_;
};

}  // namespace driver
