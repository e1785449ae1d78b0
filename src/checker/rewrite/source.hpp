// Turns a preprocessed HIP or CUDA file into C++ that g++ accepts, for one of its sides.
#pragma once

#include <set>
#include <sstream>
#include <string>

#include "calls.hpp"
#include "expressions.hpp"
#include "keywords.hpp"
#include "statements.hpp"

namespace rewriter {

struct Request {
  Side side;
  std::string directory;
  std::set<std::string> spared;  // FILE:LINE where marks did not compile. Those functions get none.
};

inline void mark_function(Tokens& t, const Outline& outline, const Function& function,
                          const Request& request, Facts& facts) {
  for (Index i = function.open; !request.spared.empty() && i <= t.partner(function.open); ++i) {
    if (request.spared.count(t.place(i).text()) == 0) continue;
    facts.push_back({"note", t.place(i),
                     "the checker cannot follow this line, so this function's local variables and "
                     "the rounds of its loops are not watched"});
    return;
  }
  Statements(t, function).mark();
  mark_expressions(t, outline, function);
}

// The preprocessor has dropped the comments, so they are read from the files themselves.
inline void find_allowances(const Tokens& t, Facts& facts) {
  const Text sign = "kernelcheck: allow ";
  for (const std::string& file : t.files()) {
    std::istringstream lines(read_file(file));
    long number = 0;
    for (std::string line; ++number, std::getline(lines, line);) {
      const std::size_t at = line.rfind(sign);
      if (at == nowhere || std::count(&line[0], &line[at], '"') % 2 != 0) continue;
      facts.push_back({"allow", {file, number}, line.substr(at + sign.size())});
    }
  }
}

inline std::string rewrite_source(std::string source, const Request& request, Facts& facts) {
  Tokens t(std::move(source));
  const Outline outline(t);
  const bool on_host = request.side == Side::host;
  for (const Function& function : outline.functions) {
    if (!t.is(function.open, "{")) continue;
    if (request.side == Side::watched && function.may_run_on_device()) {
      mark_function(t, outline, function, request, facts);
    }
    if (function.kernel || (function.device && !(on_host && function.host))) {
      replace_assembly(t, function);
    }
  }
  rewrite_keywords(t, outline, request.side, facts);
  rewrite_launches(t, outline, request.directory);
  if (request.side == Side::watched) return tag_standard_library(t.edited());
  if (!on_host) return t.edited();

  facts.clear();  // The watched side has the same.
  find_allowances(t, facts);
  name_allocations(t);
  size_copies(t);
  write_stubs(t, outline);
  return t.edited() +
         "\nextern \"C\" __attribute__((visibility(\"hidden\"))) const ::kernelcheck::Unit "
         "kernelcheck_unit;\n"
         "__attribute__((constructor(101))) static void kernelcheck_start() { "
         "::kernelcheck::add(kernelcheck_unit); }\n";
}

}  // namespace rewriter
