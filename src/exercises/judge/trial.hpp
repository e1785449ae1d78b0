// Tries the learner's launch on one input after another, smallest first, and stops at the first
// that fails. verdict.sh shows what was printed since the last "input" line.
#pragma once

#include <hip/hip_runtime.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "array.hpp"
#include "budget.hpp"
#include "own_work.hpp"
#include "scenes.hpp"
#include "support/costs.hpp"
#include "verdict.hpp"

#if !COSTS_ARE_COUNTED
#include "timing.hpp"
#endif

namespace judge {

// Each exercise's file defines these. Only a GPU gets the large input, which is timed.
void try_small_inputs();
void try_large_input();

inline bool timing = false;

inline int lanes_in_a_warp() {
  int lanes = 0;
  HIP_CHECK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
  return lanes;
}

[[gnu::format(printf, 1, 2)]] inline void announce(const char* format, ...) {
  va_list values;
  va_start(values, format);
  std::vsnprintf(current_input, sizeof current_input, format, values);
  va_end(values);
  std::printf("\ninput     %s\n", current_input);
  scenes.end(first_breach[0] != '\0');
  scenes.begin(current_input);
}

// Returns only if the launches are sound and every array ends as expected.
template <typename Launch, typename... Arrays>
Budget run_launches(size_t most_launches, const Launch& launch, const Arrays&... arrays) {
  take_costs();  // The judge's own copies are not the answer's.
  launch();
  const hipError_t launched = hipGetLastError();
  const hipError_t finished = hipDeviceSynchronize();
  const Costs costs = take_costs(refuse_if_borrowed);
  refuse_work_on_the_host(costs);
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
#if !COSTS_ARE_COUNTED
  if (timing) time_beside_a_copy(launch, (arrays.bytes_moved() + ...));
#endif
  const Budget budget(costs);
  budget.launches(most_launches);
  return budget;
}

template <typename Launch, typename... Arrays>
Budget run(const Launch& launch, const Arrays&... arrays) {
  return run_launches(1, launch, arrays...);
}

}  // namespace judge

// An answer may have a main() of its own. The build gives that one another name.
#undef main

// NOLINTNEXTLINE(misc-definitions-in-headers): only one file of a program includes this
int main() try {
  using namespace judge;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // To keep its order with the checker's findings.
  unsigned seed = 0;
  if (getentropy(&seed, sizeof seed) != 0) not_yet("the judge got no random seed.");
  srand48(seed);
  try_small_inputs();
  scenes.end(first_breach[0] != '\0');
  if (first_breach[0] != '\0') {
    std::printf("%s", first_breach);
    not_yet("every result is right, but the budget is not met.");
  }
  timing = !costs_are_counted;
  if (timing) try_large_input();
  messenger.send_pass();
  return 0;
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  judge::not_yet("a HIP call failed.");
}
