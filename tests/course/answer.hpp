// A row of the tables of answers: a solution, as some edits change it, and its right verdict.
#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string>

#include "judging.hpp"

struct Verdict {
  std::string reason;  // How the line after "NOT YET: " begins. Empty for a pass.
  std::string shown;   // What the judge must show above it.
};

inline const Verdict passes{};

inline Verdict fault(const std::string& kind) {
  return {"the checker found a fault.", ": error: " + kind + "\n"};
}

// The whole of the first input that fails.
inline Verdict wrong_at(const std::string& input) {
  return {"the result is wrong.", "input     " + input + "\n"};
}

inline Verdict over_budget(const std::string& breach) {
  return {"every result is right, but the budget is not met.", breach};
}

inline const Verdict race = fault("race on shared memory");
inline const Verdict beyond_shared = fault("shared access out of bounds");
inline const Verdict beyond_global = fault("global access out of bounds");
inline const Verdict unwritten = fault("uninitialised read of shared memory");
inline const Verdict missed_barrier = fault("barrier not reached by every thread");
inline const Verdict conflicts = over_budget("a warp's lanes meet in one bank");
inline const Verdict loads_again = over_budget("load each value once");
inline const Verdict uncoalesced = over_budget("sectors of global memory are allowed");
inline const Verdict too_many_bytes = over_budget("bytes of shared memory are allowed");

inline const std::string no_barrier = "/__syncthreads/d";

struct Answer {
  int exercise;
  std::string name;
  Edits edits;
  Verdict verdict;
};

inline std::ostream& operator<<(std::ostream& stream, const Answer& answer) {
  return stream << answer.exercise << answer.name;
}

class OtherAnswer : public testing::TestWithParam<Answer> {};
