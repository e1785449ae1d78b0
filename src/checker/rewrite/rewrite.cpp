// usage: rewrite <PREPROCESSED >C++, or: rewrite ARCH, which prints the lanes of that GPU's warps.
// Turns a preprocessed HIP or CUDA file into C++ that g++ accepts and the checker can follow.
#include <cstdio>
#include <exception>
#include <iostream>
#include <iterator>
#include <string>

#include <hip/detail/models.hpp>

#include "bodies.hpp"
#include "calls.hpp"
#include "launches.hpp"
#include "variables.hpp"

namespace rewriter {
namespace {

void erase_keywords(Tokens& t) {
  for (Index i = 1; i < t.size(); ++i) {
    if (t.is(i, "__launch_bounds__")) t.erase(i, t.partner(i + 1));
    if (t.is(i, {"__global__", "__device__", "__host__", "__constant__", "__managed__",
                 "__shared__"})) {
      t.erase(i, i);
    }
  }
}

std::string rewrite(std::string source) {
  Tokens tokens(std::move(source));
  const std::vector<Function> functions = device_functions(tokens);
  const Names kernels = mark_kernels(tokens);
  for (const Function& function : functions) rewrite_body(tokens, function);
  rewrite_variables(tokens, functions);
  name_allocations(tokens);
  size_copies(tokens);
  rewrite_launches(tokens, kernels);
  uncast_kernels(tokens);
  erase_keywords(tokens);
  return tokens.edited();
}

int print_lanes(const std::string& arch) {
  std::string known;
  for (const hip_cpu::Model& model : hip_cpu::models) {
    if (arch == model.name) return std::printf("%u\n", model.lanes) < 0 ? 1 : 0;
    known += std::string(" ") + model.name;
  }
  std::fprintf(stderr, "kernelcheck: no model of '%s'. Choose from:%s\n", arch.c_str(),
               known.c_str());
  return 1;
}

}  // namespace
}  // namespace rewriter

int main(int argc, char** argv) try {
  if (argc > 1) return rewriter::print_lanes(argv[1]);
  std::ios::sync_with_stdio(false);
  std::cout << rewriter::rewrite({std::istreambuf_iterator<char>(std::cin), {}}) << std::flush;
  return std::cout ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
