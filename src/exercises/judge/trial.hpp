// Tries the learner's launch on one input after another, smallest first, and stops at the first
// that fails. judge.sh shows what was printed since the last "input" line.
#pragma once

#include <hip/hip_runtime.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "array.hpp"
#include "budget.hpp"
#include "support/costs.hpp"
#include "support/report.hpp"
#include "support/timer.hpp"

namespace judge {

// Each exercise's file defines these. Only a GPU gets the large input, which is timed.
void try_small_inputs();
void try_large_input();

inline bool timing = false;

[[noreturn]] inline void not_yet(const char* reason) {
  std::printf("NOT YET: %s\n", reason);
  std::exit(1);
}

[[gnu::format(printf, 1, 2)]] inline void announce(const char* format, ...) {
  va_list values;
  va_start(values, format);
  std::vsnprintf(current_input, sizeof current_input, format, values);
  va_end(values);
  std::printf("\ninput     %s\n", current_input);
}

template <typename Launch>
void time_beside_a_copy(const Launch& launch, size_t bytes_moved) {
  const size_t bytes = bytes_moved / 2;
  const DeviceBuffer<char> d_from(bytes);
  const DeviceBuffer<char> d_to(bytes);
  const double seconds = seconds_per_call(launch);
  print_speed(bytes, seconds, seconds_per_copy(d_to.data(), d_from.data(), bytes));
}

// Returns only if the launch is sound and every array ends as expected.
template <typename Launch, typename... Arrays>
Budget run(const Launch& launch, const Arrays&... arrays) {
  launch();
  const hipError_t launched = hipGetLastError();
  const hipError_t finished = hipDeviceSynchronize();
  const Costs costs = take_costs();
  if (costs.findings > 0) {
    (arrays.show_size(), ...);
    not_yet("the checker found a fault.");
  }
  if (launched != hipSuccess) not_yet(hipGetErrorString(launched));
  if (finished != hipSuccess) not_yet(hipGetErrorString(finished));
  if (costs_are_counted && costs.launches == 0) not_yet("launch() launches no kernel.");
  if (!(arrays.is_right() && ...)) {
    (arrays.show_input(), ...);
    (arrays.show_difference(), ...);
    not_yet("the result is wrong.");
  }
  if constexpr (!costs_are_counted) {
    if (timing) time_beside_a_copy(launch, (arrays.bytes_moved() + ...));
  }
  return Budget(costs);
}

inline int judge_all() try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // To keep its order with the checker's findings.
  unsigned seed = 0;
  if (getentropy(&seed, sizeof seed) != 0) not_yet("the judge got no random seed.");
  srand48(seed);
  try_small_inputs();
  if (first_breach[0] != '\0') {
    std::printf("%s", first_breach);
    not_yet("every result is right, but the budget is not met.");
  }
  timing = !costs_are_counted;
  if (timing) try_large_input();
  std::printf("every input passed\n");
  return 0;
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  not_yet("a HIP call failed.");
}

}  // namespace judge
