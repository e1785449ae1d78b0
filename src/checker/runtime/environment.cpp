// Reads KERNELCHECK_OPTIONS, and says which kernels they ask for.
#include <fnmatch.h>
#include <regex.h>
#include <wordexp.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include "run.hpp"

namespace checker {
namespace {

// They are quoted as for a shell.
std::vector<std::string> words_of(const char* text) {
  wordexp_t words{};
  if (text == nullptr) return {};
  if (wordexp(text, &words, WRDE_NOCMD) != 0)
    throw std::runtime_error("a quote is open, or a sign needs quoting");
  const std::unique_ptr<wordexp_t, void (*)(wordexp_t*)> owner(&words, wordfree);
  return {words.we_wordv, words.we_wordv + words.we_wordc};
}

}  // namespace

std::string working_folder() {
  return std::unique_ptr<char, void (*)(void*)>(get_current_dir_name(), std::free).get();
}

bool is_wanted(const char* kernel) {
  const char* const wanted = run().settings.kernel.c_str();
  if (*wanted == '\0' || fnmatch(wanted, kernel, 0) == 0) return true;
  regex_t pattern{};
  if (regcomp(&pattern, wanted, REG_EXTENDED | REG_NOSUB) != 0) return false;
  const std::unique_ptr<regex_t, void (*)(regex_t*)> owner(&pattern, regfree);
  return regexec(&pattern, kernel, 0, nullptr, 0) == 0;
}

Settings read_settings() try {
  Settings settings = settings_from(words_of(std::getenv("KERNELCHECK_OPTIONS")));
  // The program may use getopt too. This has it start afresh, and leaves optind at 1.
  optind = 0;
  static_cast<void>(getopt(1, &program_invocation_name, ""));
  // It may also change its folder before these are written.
  for (std::string* path : {&settings.json, &settings.sarif, &settings.picture, &settings.replay}) {
    if (!path->empty() && path->front() != '/') *path = working_folder() + "/" + *path;
  }
  if (!settings.arch.empty() && hip_cpu::model_named(settings.arch) == nullptr) {
    throw std::runtime_error("no model of '" + settings.arch + "'");
  }
  if (settings.runs_alone()) settings.counts = settings.banks;
  return settings;
} catch (const std::runtime_error& error) {
  std::fprintf(stderr, "kernelcheck: KERNELCHECK_OPTIONS: %s\n", error.what());
  std::_Exit(2);
}

}  // namespace checker
