#include "settings.hpp"

#include <fnmatch.h>
#include <unistd.h>
#include <wordexp.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

#include <hip/detail/models.hpp>

namespace checker {
namespace {

[[noreturn]] void refuse(const std::string& why) {
  std::fprintf(stderr, "kernelcheck: KERNELCHECK_OPTIONS: %s\n", why.c_str());
  std::_Exit(2);
}

// They are quoted as for a shell.
std::vector<std::string> words_of(const char* text) {
  wordexp_t words{};
  if (text == nullptr) return {};
  if (wordexp(text, &words, WRDE_NOCMD) != 0) refuse("a quote is open, or a sign needs quoting");
  const std::unique_ptr<wordexp_t, void (*)(wordexp_t*)> owner(&words, wordfree);
  return {words.we_wordv, words.we_wordv + words.we_wordc};
}

void read_options(Settings& settings, std::string& timeout) {
  const std::pair<const char*, std::string*> values[] = {
      {"--arch", &settings.arch},     {"--json", &settings.json},
      {"--sarif", &settings.sarif},   {"--picture", &settings.picture},
      {"--kernel", &settings.kernel}, {"--verdict", &settings.verdict},
      {"--timeout", &timeout}};
  const std::pair<const char*, bool*> switches[] = {{"--banks", &settings.banks},
                                                    {"--quick", &settings.quick},
                                                    {"--leaks", &settings.leaks},
                                                    {"--gdb", &settings.gdb},
                                                    {"--no-counts", &settings.counts}};
  const std::vector<std::string> words = words_of(std::getenv("KERNELCHECK_OPTIONS"));
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string name = word.substr(0, word.find('='));
    bool known = false;
    for (const auto& [option, value] : values) {
      if (name != option) continue;
      known = true;
      *value = name != word ? word.substr(name.size() + 1) : i + 1 < words.size() ? words[++i] : "";
      if (value->empty()) refuse(name + " needs a value");
    }
    for (const auto& [option, value] : switches) {
      known |= word == option;
      if (word == option) *value = value != &settings.counts;
    }
    if (!known) refuse("unknown option '" + word + "'");
  }
}

}  // namespace

bool Settings::watches(const char* kernel_name) const {
  return kernel.empty() || fnmatch(kernel.c_str(), kernel_name, 0) == 0 ||
         (kernel_pattern && regexec(&*kernel_pattern, kernel_name, 0, nullptr, 0) == 0);
}

Settings read_settings() {
  Settings settings;
  std::string timeout;
  read_options(settings, timeout);
  settings.directory =
      std::unique_ptr<char, void (*)(void*)>(get_current_dir_name(), std::free).get();
  // The program may change its folder before these are written.
  for (std::string* path : {&settings.json, &settings.sarif, &settings.picture}) {
    if (path->empty()) continue;
    if (path->front() != '/') *path = settings.directory + "/" + *path;
    if (access(path->c_str(), W_OK) != 0 &&
        access(path->substr(0, path->rfind('/') + 1).c_str(), W_OK) != 0) {
      refuse("cannot write '" + *path + "'");
    }
  }
  char* rest = nullptr;
  settings.timeout = std::strtod(timeout.c_str(), &rest);
  if (!timeout.empty() && (*rest != '\0' || !(settings.timeout > 0 && settings.timeout < 1e9))) {
    refuse("--timeout takes a positive number of seconds, not '" + timeout + "'");
  }
  if (!settings.arch.empty() && hip_cpu::model_named(settings.arch) == nullptr) {
    refuse("no model of '" + settings.arch + "'");
  }
  regex_t pattern{};
  if (regcomp(&pattern, settings.kernel.c_str(), REG_EXTENDED | REG_NOSUB) == 0) {
    settings.kernel_pattern = pattern;
  }
  if (settings.runs_alone()) settings.counts = settings.banks;
  return settings;
}

}  // namespace checker
