// Both commands. start.sh gives the command's name as the first argument.
#include <cstdio>
#include <exception>

#include "kernelcheck_cc.hpp"

int main(int argc, char** argv) try {
  using namespace driver;
  const Words words(argv + 2, argv + argc);
  static Workplace workplace;  // Its thread outlives this function.
  return std::string(argv[1]) == "kernelcheck" ? kernelcheck(workplace, words)
                                               : kernelcheck_cc(workplace, words);
} catch (const std::exception& error) {
  if (*error.what() != '\0') std::fprintf(stderr, "kernelcheck: %s\n", error.what());
  return 2;
}
