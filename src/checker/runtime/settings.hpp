// The command's options, which the driver passes on in the environment.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <string>

#include <hip/detail/models.hpp>

namespace checker {

inline std::string from_environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

inline hip_cpu::Model model_named(const std::string& name) {
  const auto* found = std::find_if(std::begin(hip_cpu::models), std::end(hip_cpu::models) - 1,
                                   [&](const hip_cpu::Model& model) { return name == model.name; });
  return *found;  // The driver has refused any other name.
}

struct Settings {
  hip_cpu::Model model = model_named(from_environment("KERNELCHECK_ARCH"));
  std::string results = from_environment("KERNELCHECK_RESULTS");  // A folder.
  std::string sources = from_environment("KERNELCHECK_SOURCES");  // The checker's own.
  std::string directory = from_environment("PWD");
  double timeout = std::atof(from_environment("KERNELCHECK_TIMEOUT").c_str());
  bool banks = !from_environment("KERNELCHECK_BANKS").empty();
  bool counts = !from_environment("KERNELCHECK_COUNTS").empty();
  bool cuda = !from_environment("KERNELCHECK_CUDA").empty();
  bool json = !from_environment("KERNELCHECK_JSON").empty();
  bool picture = !from_environment("KERNELCHECK_PICTURE").empty();
};

inline const Settings settings;

}  // namespace checker
