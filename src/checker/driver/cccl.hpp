// Finds NVIDIA's CUB, Thrust and libcu++, which a checked program uses as ordinary code.
#pragma once

#include <cstdlib>
#include <string>

#include "clang.hpp"

namespace driver {

inline bool holds_cccl(const fs::path& folder) {
  constexpr int oldest = 2008000;  // 2.8.0.
  const std::string text = read_file(folder / "cuda/std/__cccl/version.h");
  llvm::SmallVector<StringRef> parts;
  return matches("define CCCL_VERSION ([0-9]{1,9})", text, &parts) &&
         std::stoi(parts[1].str()) >= oldest;
}

// In the flags' folders, in the user's toolkit, or where `make setup` puts it.
inline fs::path find_cccl(Words folders) {
  const auto add = [&](const char* variable, const char* inside) {
    if (const char* const value = std::getenv(variable))
      folders.push_back(value + std::string(inside));
  };
  for (const char* const variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"})
    add(variable, "/include");
  folders += {"/usr/local/cuda/include", "/usr/include"};
  add("XDG_DATA_HOME", "/kernelcheck/cccl/include");
  add("HOME", "/.local/share/kernelcheck/cccl/include");
  if (const char* const chosen = std::getenv("KERNELCHECK_CCCL")) folders = {chosen};
  for (const fs::path folder : folders) {
    for (const fs::path& inner : {folder, folder / "cccl"}) {
      if (holds_cccl(inner)) return fs::absolute(inner);
    }
  }
  return {};
}

// A toolkit keeps other headers beside these, and those must stay unseen. So Clang gets links.
inline Words search_for_cccl(const Flags& flags) {
  const fs::path found = find_cccl(flags.cccl_folders);
  if (found.empty()) return {};
  const fs::path links = tools() / ("cccl-" + hash_of({found}));
  std::error_code exists_already;
  fs::create_directory(links, exists_already);
  for (const char* const name : {"cub", "cuda", "nv", "thrust"})
    fs::create_directory_symlink(found / name, links / name, exists_already);
  return {"-isystem", fs::is_symlink(links / "thrust") ? links : found};
}

}  // namespace driver
