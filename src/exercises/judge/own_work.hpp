// An answer's own kernel must do the work. This goes by what ran, and not by what the file says.
#pragma once

#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "support/costs.hpp"
#include "verdict.hpp"
#include "work.hpp"

namespace judge {

inline bool is_the_answer(const char* file) {
  const char* const path = std::getenv("JUDGE_ANSWER");
  struct stat answer {};
  struct stat other {};
  if (path == nullptr || stat(path, &answer) != 0 || stat(file, &other) != 0) return true;
  return answer.st_dev == other.st_dev && answer.st_ino == other.st_ino;
}

// A header of the learner's own is fine. Another program, a lesson or the library is not.
inline bool is_borrowed(const char* file) {
  if (is_the_answer(file)) return false;
  for (const char* folder : {"dynamic_shared/detail/", "lessons/"}) {
    if (std::strstr(file, folder) != nullptr) return true;
  }
  const char* const ending = std::strrchr(file, '.');
  for (const char* header : {".h", ".hpp", ".cuh"}) {
    if (ending != nullptr && std::strcmp(ending, header) == 0) return false;
  }
  return true;
}

inline void refuse_if_borrowed(const char* file) {
  if (!is_borrowed(file)) return;
  std::printf("kernel    it is in %s\n", file);
  not_yet("your own kernel must do the work, and this one comes from another file.");
}

inline void refuse_work_on_the_host(const Costs& costs) {
  if (costs.copies + costs.allocations == 0) return;
  if (costs.allocations == 0 && last_work().constant_loads > 0) {
    not_yet(
        "__constant__ memory is sound, but launch() has to copy to it, and may only launch. This "
        "exercise is about holding those values in shared memory.");
  }
  not_yet("your own kernel must do the work, so launch() may not copy or allocate memory.");
}

}  // namespace judge
