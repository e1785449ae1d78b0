// One source file, on its way to objects. Like a GPU compiler, it is compiled once for each side.
#pragma once

#include <future>
#include <string>
#include <vector>

#include "calls.hpp"
#include "cccl.hpp"
#include "clang.hpp"

namespace driver {

class Unit {
 public:
  Unit(Workplace& workplace, const Flags& flags, const Gpu& gpu, Source source, std::size_t number)
      : workplace_(workplace),
        flags_(flags),
        gpu_(gpu),
        source_(std::move(source)),
        stem_(workplace.file(std::to_string(number))) {
    if (std::error_code ignored; !fs::is_regular_file(source_.path, ignored))
      throw Failure("'" + source_.path + "' is not a file");
    const std::string ending = fs::path(source_.path).extension();
    if (source_.language == Language::unknown)
      source_.language = flags.language;  // Under nvcc, -x also holds for earlier files.
    if (ending == ".o" || ending == ".obj") source_.language = Language::object;
    if (ending == ".s" || ending == ".S") source_.language = Language::assembly;
    if (source_.language == Language::unknown && ending == ".c") source_.language = Language::c;
    if (source_.language == Language::unknown && StringRef(ending).equals_insensitive(".cu"))
      source_.language = Language::cuda;
    if (source_.language == Language::unknown && ending == ".hip") source_.language = Language::hip;
    if (source_.language != Language::object &&
        StringRef(read_file(source_.path)).starts_with("\177ELF")) {
      throw Failure("'" + source_.path + "' is a compiled program, not a source file");
    }
    flags_.macros = with_lists_split(flags.macros, source_.language);
    flags_.searches += search_for_cccl(flags);
    if (source_.calls.empty()) return;
    if (source_.language >= Language::c)
      throw Failure("--call needs a HIP or CUDA file first, and '" + source_.path + "' is none");
    flags_.searches += {"-Dmain=main_of_the_file", "-include", source_.path};
    std::ofstream(source_.path = stem_ + ".calls") << main_of(source_.calls);
  }

  // hipcc would take any C++ file as HIP, and nvcc none. With `may_be_plain`, it is HIP if it has
  // HIP in it, and plain if it has none, or only calls CUDA's runtime.
  void settle_language(bool may_be_plain) {
    if (source_.language != Language::unknown) return;
    source_.language = Language::hip;
    Clang probe(workplace_, flags_, gpu_, {source_.path, Language::cxx}, false, stem_,
                {"-DKERNELCHECK_KEEP_KEYWORDS"});
    if (!may_be_plain || !probe.preprocess({})) return;
    const std::string text = read_file(probe.file(".ii"));
    const auto has = [&](const std::string& part) { return text.find(part) != std::string::npos; };
    const bool is_hip = has("/checker/include/cuda_runtime.h\" 1")
                            ? llvm::Regex("<<<.*>>>|__global__", llvm::Regex::Newline).match(text)
                            : has("/hip/hip_runtime.h\" 1") ||
                                  matches("__(global|device|shared|constant|managed)__", text);
    if (!is_hip) source_.language = Language::cxx;
  }

  // These return false after filling in `errors`.
  bool preprocess() { return read_sides(&Clang::preprocess, {}); }

  bool build(bool with_unwatched) {
    if (source_.language == Language::object) return objects = {source_.path}, true;
    if (source_.language == Language::assembly) {
      objects = {stem_ + ".o"};
      return workplace_.run(Words{CLANG, "-c", source_.path, "-o", objects[0]} + flags_.macros +
                            flags_.searches) == 0;
    }
    if (!read_sides(&Clang::compile, {}) && !compile_with_constant_warp_size()) return false;
    for (const Clang& side : sides_) side.add_facts(facts);
    std::vector<std::future<void>> jobs;
    for (const lower::Side side :
         {lower::Side::host, lower::Side::watched, lower::Side::unwatched}) {
      if (side != lower::Side::host &&
          (sides_.size() == 1 || (side == lower::Side::unwatched && !with_unwatched)))
        break;
      jobs.push_back(std::async(std::launch::async, lower::lower, job_for(side, with_unwatched)));
    }
    for (std::future<void>& job : jobs) job.get();
    return true;
  }

  // Where -c puts its object.
  [[nodiscard]] std::string output() const {
    if (!flags_.output.empty() && flags_.product != Product::rules) return flags_.output;
    return flags_.output_folder / fs::path(source_.path).filename().replace_extension(".o");
  }
  [[nodiscard]] std::string text() const {
    return sides_.empty() ? "" : read_file(sides_[0].file(".ii"));
  }
  [[nodiscard]] std::string rules() const {
    std::string all;
    for (const Clang& side : sides_) all += read_file(side.file(".d"));
    return all;
  }

  Words objects;
  std::string errors;
  lower::Facts facts;

 private:
  bool read_sides(bool (Clang::*step)(const Words&), const Words& more) {
    sides_.clear();
    sides_.emplace_back(workplace_, flags_, gpu_, source_, false, stem_, more);
    if (is_gpu_code(source_.language))
      sides_.emplace_back(workplace_, flags_, gpu_, source_, true, stem_, more);
    std::vector<std::future<bool>> jobs;
    for (Clang& side : sides_) {
      const Words targets =
          flags_.rules_targets.empty() ? Words{"-MQ", output()} : flags_.rules_targets;
      const Words rules = flags_.rules.empty()
                              ? Words{}
                              : Words{flags_.rules, "-MP", "-MF", side.file(".d")} + targets;
      jobs.push_back(std::async(std::launch::async, step, &side, rules));
    }
    errors.clear();
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (jobs[i].get() || !errors.empty()) continue;
      log_ = read_file(sides_[i].file(".log"));
      errors = log_.empty()
                   ? "kernelcheck: Clang was stopped while it read '" + source_.path + "'\n"
                   : explained(log_);
    }
    return errors.empty();
  }

  // Some compilers take warpSize as a constant, so a file that needs that builds, with a note.
  bool compile_with_constant_warp_size() {
    const std::optional<Remark> first = first_error_in(log_);
    if (!first || log_.find("warpSize") == std::string::npos) return false;
    facts.notes.push_back({first->file, first->line,
                           "warpSize is used as a constant, which nvcc and current ROCm refuse"});
    return read_sides(&Clang::compile, {"-DHIP_CPU_CONSTANT_WARP_SIZE"});
  }

  lower::Job job_for(lower::Side side, bool with_unwatched) {
    objects.push_back(stem_ + "." + std::to_string(objects.size()) + ".o");
    const std::string id = hash_of(
        Words{fs::absolute(source_.path), flags_.output, read_file(source_.path)} + flags_.macros);
    return {side,
            sides_[side == lower::Side::host ? 0 : 1].file(".bc"),
            objects.back(),
            TARGET,
            fs::current_path(),
            id,
            gpu_.name_if_chosen(),
            facts,
            source_.language == Language::cuda,
            gpu_.amd(),
            flags_.fuses,
            flags_.debug,
            with_unwatched};
  }

  Workplace& workplace_;
  Flags flags_;
  const Gpu& gpu_;
  Source source_;
  std::string stem_, log_;
  std::vector<Clang> sides_;
};

}  // namespace driver
