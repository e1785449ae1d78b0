// --call: statements that stand at the end of a file, as its main().
#pragma once

#include <string>

#include "flags.hpp"

namespace driver {

// Clang reads the user's file first, and then this. Each call has a line number of its own.
inline std::string main_of(const Words& calls) {
  std::string text = R"(#undef main
#include <kernelcheck/arrays.hpp>
int main() {
  using kernelcheck::array_of, kernelcheck::empty, kernelcheck::random, kernelcheck::zeros;
)";
  for (std::size_t i = 0; i < calls.size(); ++i) {
    text += "{\n#line " + std::to_string(i + 1) + " \"--call\"\n" + calls[i] +
            "\n;}\nif (hipDeviceSynchronize() != hipSuccess) hipGetLastError();\n";
  }
  return text + "kernelcheck::arrays.clear();\n}\n";
}

// A launcher makes the best start, since its sizes are then checked too.
inline std::string advice_without_main(const std::vector<Remark>& starts) {
  std::string text = "no file has a main().";
  if (starts.empty()) return text;
  text += " These could be called:\n";
  const Remark* best = &starts.front();
  const auto rank = [](const Remark* start) {
    return std::pair(StringRef(start->text).contains("<...>"),
                     StringRef(start->text).contains("<<<"));
  };
  for (const Remark& start : starts) {
    const StringRef call = StringRef(start.text).contains("; ")
                               ? StringRef(start.text).rsplit("; ").second
                               : start.text;
    text += "  " + text_of({start.file, start.line, call.substr(0, call.find_first_of("<(")).str()},
                           call.contains("<<<") ? "kernel " : "launcher ");
    if (rank(&start) < rank(best)) best = &start;
  }
  return text + "Start from this, with your own sizes:\n  --call '" + best->text + "'";
}

}  // namespace driver
