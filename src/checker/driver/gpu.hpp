// The GPU that the flags choose, and the macros that its compiler would define.
#pragma once

#include <algorithm>
#include <cstring>
#include <set>
#include <string>

#include <hip/detail/models.hpp>

#include "flags.hpp"

namespace driver {

class Gpu {
 public:
  explicit Gpu(const Flags& flags)
      : asked_(flags.arch.empty() ? one_of(flags.gpus) : flags.arch),
        nvcc_macros_(flags.nvcc_macros) {
    const std::string name = !flags.arch.empty() ? asked_
                             : asked_.empty()    ? "sm_90"
                                                 : family_of(asked_);
    model_ = hip_cpu::model_named(name);
    if (model_ == nullptr) {
      std::string known;
      for (const hip_cpu::Model& model : hip_cpu::models) known += std::string(" ") + model.name;
      throw Failure("no model of '" + name + "'. Choose from:" + known);
    }
    if (!asked_.empty() && asked_ != model_->name &&
        StringRef(asked_).rtrim("af") != model_->name &&
        !llvm::is_contained(flags.gpus, model_->name)) {
      note("there is no model of " + asked_ + ", so it takes the limits of " + model_->name +
           ", its nearest relative");
    }
    if (flags.arch.empty() && !amd()) architectures_ = flags.architectures;
    architectures_.erase(0);
    if (architectures_.upper_bound(number()) == architectures_.begin()) architectures_ = {number()};
  }

  [[nodiscard]] bool amd() const { return model_->amd; }
  [[nodiscard]] std::string name_if_chosen() const { return asked_.empty() ? "" : model_->name; }

  [[nodiscard]] Words macros(Language language, bool on_device) const {
    const std::string lanes = std::to_string(model_->lanes);
    Words all{"-DHIP_CPU_OBSERVED", "-DHIP_CPU_LANES=" + lanes};
    if (language != Language::cuda && language != Language::hip) return all;
    all += language == Language::cuda
               ? Words{"-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=12",
                       "-D__CUDACC_VER_MINOR__=4"}
               : Words{"-D__HIPCC__"};
    if (amd())
      all += {"-D__HIP__",
              "-D__HIP_PLATFORM_AMD__",
              "-D__AMDGCN_WAVEFRONT_SIZE=" + lanes,
              "-D__AMDGCN_WAVEFRONT_SIZE__=" + lanes,
              "-U__NVPTX__",
              "-U__PTX__"};
    if (!amd() && language == Language::hip) all += {"-D__HIP_PLATFORM_NVIDIA__"};
    if (!amd() || language == Language::cuda)
      all += nvcc_macros_ + Words{"-D__CUDA_ARCH_LIST__=" + architecture_list()};
    if (!on_device) return all;
    all += {"-U__CUDA_ARCH__"};
    if (amd() || language == Language::hip) all += {"-D__HIP_DEVICE_COMPILE__"};
    if (amd())
      all += {"-D__AMDGCN__", "-D__AMDGPU__", std::string("-D__") + model_->name + "__",
              std::string("-D") + model_->family};
    if (amd() && language != Language::cuda) return all;
    const int architecture = *std::prev(architectures_.upper_bound(number()));
    all += {"-D__CUDA_ARCH__=" + std::to_string(architecture * 10)};
    if (asked_ == "sm_90a") all += {"-D__CUDA_ARCH_FEAT_SM90_ALL"};
    return all;
  }

 private:
  [[nodiscard]] int number() const { return amd() || asked_.empty() ? 90 : number_of(asked_); }

  [[nodiscard]] std::string architecture_list() const {
    Words numbers;
    for (const int one : architectures_) numbers.push_back(std::to_string(one * 10));
    return llvm::join(numbers, ",");
  }

  // A run has one GPU. Of several it takes the one that was measured, or else the newest.
  static std::string one_of(const Words& gpus) {
    for (const char* const measured : {"sm_90", "sm_90a", "gfx942"}) {
      if (llvm::is_contained(gpus, measured)) return measured;
    }
    const auto older = [](const std::string& a, const std::string& b) {
      return strverscmp(a.c_str(), b.c_str()) < 0;
    };
    return gpus.empty() ? "" : *std::max_element(gpus.begin(), gpus.end(), older);
  }

  static std::string family_of(const std::string& gpu) {
    const std::pair<const char*, const char*> families[] = {{"gfx94?", "gfx942"},
                                                            {"gfx[89]0?", "gfx90a"},
                                                            {"gfx10??", "gfx1030"},
                                                            {"gfx11??", "gfx1100"},
                                                            {"gfx12??", "gfx1201"}};
    for (const auto& [pattern, model] : families) {
      if (fnmatch(pattern, gpu.c_str(), 0) == 0) return model;
    }
    return gpu;
  }

  std::string asked_;
  Words nvcc_macros_;
  std::set<int> architectures_;
  const hip_cpu::Model* model_ = nullptr;
};

}  // namespace driver
