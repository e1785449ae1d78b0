// Prints each line's costliest request.
#pragma once

#include <cstdio>
#include <string>

#include "outcome.hpp"

namespace checker {

inline const char* line_noun(const hip_cpu::Model& model) {
  return model.amd ? "line" : "sector";
}

// Such as: shared load, 4 bytes, 32 passes per warp (best 1)
inline std::string cost_text(const hip_cpu::Model& model, const CountedLine& where,
                             const Sample& sample) {
  return std::string(where.global ? "global " : "shared ") +
         (where.is_store ? "store, " : "load, ") + counted(sample.width, "byte") + ", " +
         (where.global ? counted(sample.cost.actual, line_noun(model))
                       : counted(sample.cost.actual, "pass", "es")) +
         " per warp (best " + std::to_string(sample.cost.best) + ")";
}

inline std::string rules_text(const hip_cpu::Model& model) {
  if (!model.amd) return "NVIDIA's rules";
  const std::string borrowed = model.banks_borrowed_from == nullptr
                                   ? ""
                                   : std::string(", and the banks of ") +
                                         model.banks_borrowed_from + ", its nearest relative";
  return std::string(model.name) + "'s rules (" + std::to_string(model.lanes) +
         " lanes, lines of " + std::to_string(model.line_bytes) + " bytes" + borrowed + ")";
}

inline void print_counts(const Outcome& outcome, bool with_banks) {
  const hip_cpu::Model& model = outcome.model;
  const CountsByLine& lines = outcome.counts;
  if (!lines.empty()) {
    std::printf("\nThe costliest access of each line, by %s:\n", rules_text(model).c_str());
  }
  for (const auto& [where, counts] : lines) {
    std::printf("%s: %s\n", where.line.text().c_str(),
                cost_text(model, where, counts.worst).c_str());
    if (!with_banks || where.global) continue;
    std::string banks;
    for (unsigned lane = 0; lane < model.lanes; ++lane) {
      const Address address = counts.worst.request[lane];
      banks += address == 0 ? " -" : " " + std::to_string(bank_of(model, address));
    }
    std::printf("  bank of each lane:%s\n", banks.c_str());
  }
}

}  // namespace checker
