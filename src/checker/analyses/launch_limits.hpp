// The limits that only the kernel itself reveals: its launch bounds and its static shared arrays.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <hip/core/grid.hpp>

#include "analysis.hpp"

namespace checker {

class LaunchLimits : public Analysis {
 public:
  void launch_begins() {
    counted_.clear();
    static_bytes_ = 0;
  }

  static void kernel_entered(std::size_t most_threads) {
    if (most_threads == 0 || running.thread_count <= most_threads) return;
    refuse("its blocks have " + std::to_string(running.thread_count) +
               " threads, and the kernel's __launch_bounds__ allow " + std::to_string(most_threads),
           "launch smaller blocks, or raise the bound");
  }

  void thread_pauses() {
    if (running.thread->ran_kernel) return;
    refuse("the function that it names is no kernel", "mark the function __global__");
  }

  // An array at file scope counts once it is touched.
  void access(const Access& access) {
    if (access.region->kind == Region::Kind::static_shared) shared_array_declared(*access.region);
  }

  void shared_array_declared(const Region& region) {
    if (std::find(counted_.begin(), counted_.end(), &region) == counted_.end()) count(region);
  }

  [[nodiscard]] std::size_t static_bytes() const { return static_bytes_; }

 private:
  [[gnu::noinline]] void count(const Region& region) {
    counted_.push_back(&region);
    static_bytes_ += region.span.bytes;
    const hip_cpu::Model& model = settings.model;
    const std::size_t dynamic_bytes = running.launch->shared_bytes;
    const std::string asks = "it asks for " + std::to_string(dynamic_bytes) + " dynamic and " +
                             std::to_string(static_bytes_) + " static bytes of shared memory, and ";
    if (static_bytes_ > model.shared_bytes) {
      refuse(asks + "static arrays may have " + std::to_string(model.shared_bytes),
             static_bytes_ > model.opt_in_bytes
                 ? "ask for less"
                 : "make the arrays dynamic, and opt in with hipFuncSetAttribute");
    }
    const bool opted_in = hip_cpu::opt_in_of(running.launch->kernel) > 0;
    const std::size_t limit = opted_in ? model.opt_in_bytes : model.shared_bytes;
    if (static_bytes_ + dynamic_bytes <= limit) return;
    refuse(asks + "this kernel may have " + std::to_string(limit),
           hip_cpu::remedy_for_shared_bytes(static_bytes_ + dynamic_bytes));
  }

  [[noreturn]] static void refuse(const std::string& reason, const std::string& remedy) {
    findings.report({running.launch_line(), "launch refused", {reason}, remedy});
    stop_launch(hipErrorInvalidValue);
  }

  std::vector<const Region*> counted_;
  std::size_t static_bytes_ = 0;
};

}  // namespace checker
