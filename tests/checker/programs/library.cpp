// Every kernel of the library, with every unit, under the checker. The input's allocation is
// narrowed to its matrices, so that a vector load that starts even one byte early is a finding.
#include <cstddef>
#include <cstdio>
#include <exception>
#include <kernelcheck/tally.hpp>
#include <random>
#include <set>
#include <string>
#include <typeindex>

#include "../../library/permute_trial.hpp"
#include "../../library/random_trials.hpp"
#include "../../library/trial.hpp"

// Goes on until `kernels` different ones have run. Returns the number of failures.
template <typename T, typename Next>
int failures(int trials, std::size_t kernels, Next next) {
  RandomTrials random(sizeof(T), 70000);
  std::set<std::type_index> plans;
  for (int i = 0; i < trials || plans.size() < kernels; ++i) {
    const TrialResult result = run_trial<T>(next(random), kernelcheck::narrow_allocation);
    plans.insert(result.plan);
    if (result.fault.empty() && i < 500) continue;
    std::printf("%s\n", i < 500 ? result.fault.c_str() : "a kernel never ran");
    return 1;
  }
  return 0;
}

template <typename T>
int failures(int trials, std::size_t kernels, Function function) {
  return failures<T>(trials, kernels, [=](RandomTrials& random) { return random.next(function); });
}

// Column ranges and squares in place also prove that no block reads what another writes.
template <typename T>
int failures() {
  constexpr std::size_t kernels = 16 % sizeof(T) == 0 ? 3 : 2;
  return failures<T>(15, kernels, Function::transpose) +
         failures<T>(30, kernels + 1, Function::transpose_batched) +
         failures<T>(10, 1, Function::transpose_in_place) +
         failures<T>(10, 1, [](RandomTrials& random) { return random.column_ranges(alignof(T)); });
}

// Goes on until every path of the lookup kernel has run.
template <typename T>
int permute_failures() {
  std::mt19937 random(sizeof(T));
  Paths paths;
  for (int i = 0; i < 20 || paths.rarest() == 0; ++i) {
    const PermuteTrial trial = random_permutation(random, 100000 / sizeof(T));
    const std::string fault = run_trial<T>(trial, paths, kernelcheck::narrow_allocation);
    if (fault.empty() && i < 500) continue;
    std::printf("%s\n", i < 500 ? fault.c_str() : "a path never ran");
    return 1;
  }
  return 0;
}

int main() try {
  return failures<std::byte>() + failures<short>() + failures<float>() +
         failures<Packed<char, 3>>() + failures<Packed<double, 2>>() +
         failures<std::byte>(100, 5, Function::swap_axes) +
         failures<Packed<char, 1025>>(10, 1, Function::transpose) +
         failures<Packed<char, 1026>>(5, 1, Function::transpose_in_place) +
         permute_failures<std::byte>() + permute_failures<short>() + permute_failures<float>() +
         permute_failures<double>();
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 1;
}
