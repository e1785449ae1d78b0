// Turns Clang's IR for one side of one file into an object for this machine.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace lower {

// The device's IR is lowered twice. Under --quick most blocks run the unwatched code.
enum class Side { host, watched, unwatched };

struct Remark {
  std::string file;
  unsigned line;
  std::string text;
};

// What Clang's plugin has learnt from the source.
struct Facts {
  std::vector<std::string> library_folders;
  std::vector<Remark> notes, allowances;
  std::vector<Remark> starts;  // A call of each kernel, and of each function that takes tensors.
  bool has_main = false;
};

struct Job {
  Side side;
  std::string ir, object;  // Files.
  std::string target;      // The machine's triple.
  std::string folder;      // That relative paths start from.
  std::string id;          // It keeps the file's private symbols apart from other files'.
  std::string arch;        // If one was chosen.
  Facts facts;
  bool cuda, amd, fuses, debug, with_unwatched;
};

void lower(const Job& job);

}  // namespace lower
