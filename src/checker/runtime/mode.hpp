// Whose code a host thread is running.
#pragma once

#include <utility>

namespace checker {

enum class Mode : unsigned char {
  host,
  kernel,     // A watched block's.
  unwatched,  // A block's that runs for its results only, or a host function's in a stream.
  checker,    // Its records may be half changed, and it may call the program's operator new.
};

inline __thread Mode mode = Mode::host;

class InMode {
 public:
  explicit InMode(Mode now = Mode::checker) : previous_(std::exchange(mode, now)) {}
  InMode(const InMode&) = delete;
  InMode& operator=(const InMode&) = delete;
  ~InMode() { mode = previous_; }

 private:
  Mode previous_;
};

}  // namespace checker
