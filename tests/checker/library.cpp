// Every library kernel under the checker. Exits with the number of element types that fail.
#include <cstdint>
#include <cstdio>
#include <random>
#include <set>

#include "../library/trial.hpp"

// Shrinks the checker's record of the allocation to the matrix, so that a vector load that starts
// even one byte early is a finding.
class ExactFence {
 public:
  ExactFence(const void* allocation, std::size_t offset, std::size_t bytes)
      : allocation_(allocation), matrix_(static_cast<const char*>(allocation) + offset) {
    hip_cpu::hooks::freed(allocation_);
    hip_cpu::hooks::allocated(matrix_, bytes);
  }
  ExactFence(const ExactFence&) = delete;
  ExactFence& operator=(const ExactFence&) = delete;
  ~ExactFence() {
    hip_cpu::hooks::freed(matrix_);
    hip_cpu::hooks::allocated(allocation_, 0);
  }

 private:
  const void* allocation_;
  const void* matrix_;
};

template <typename T>
int fails() {
  std::mt19937 random(sizeof(T));
  std::set<dynamic_shared::detail::Kernel> reached;

  for (int i = 0; i < 25 || reached.size() < kernels_for<T>; ++i) {
    const Trial trial = random_trial(random, sizeof(T), 70000 / sizeof(T));
    const TrialResult result = run_trial<T, ExactFence>(trial);
    reached.insert(result.kernel);
    if (result.faults.empty() && i < 500) continue;
    std::printf("%s\n%s", trial.text().c_str(), result.faults.c_str());
    return 1;
  }
  return 0;
}

int main() try {
  return fails<std::uint8_t>() + fails<std::uint16_t>() + fails<float>() + fails<double>() +
         fails<Wide>() + fails<Packed<char, 4>>() + fails<Packed<float, 4>>();
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
