// What passes from the rewriting of a file's source to the joining of its assembly.
#pragma once

#include <fstream>
#include <iomanip>
#include <string>
#include <vector>

#include "text.hpp"

namespace rewriter {

// A file is compiled as the host's, as the device's with hooks, and as the device's for speed.
enum class Side { host, watched, fast };

// An alignment is the one property of both functions and variables that reaches the assembly. On
// the watched side these stand for keywords, so that the compiler says what each one applies to.
// Where a declaration has several, the largest holds.
enum Tag : unsigned long {
  host_tag = 64,
  constexpr_tag = 128,
  device_tag = 1UL << 24,
  constant_tag = 1UL << 25,
  managed_tag = 1UL << 26,
  shared_tag = 1UL << 27,
};

inline std::string attribute_for(Tag tag) {
  return " __attribute__((aligned(" + std::to_string(tag) + "))) ";
}

struct Fact {
  std::string kind;  // "note", "allow", "view", or "constant" for the place of a __constant__.
  Place place;
  std::string text;
};
using Facts = std::vector<Fact>;

inline void save(const Facts& facts, const std::string& path) {
  std::ofstream file(path);
  for (const auto& [kind, place, text] : facts) {
    file << kind << ' ' << std::quoted(place.file) << place.line << std::quoted(text) << '\n';
  }
}

inline Facts load_facts(const std::string& path) {
  std::ifstream file(path);
  Facts facts;
  for (Fact fact; file >> fact.kind >> std::quoted(fact.place.file) >> fact.place.line >>
                  std::quoted(fact.text);) {
    facts.push_back(fact);
  }
  return facts;
}

}  // namespace rewriter
