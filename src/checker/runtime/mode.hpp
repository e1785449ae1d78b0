// Whose code a host thread is running. All of the program is instrumented, so the hooks must ask.
#pragma once

#include <mutex>
#include <utility>

namespace checker {

// Unwatched is the checker itself, which may call the program's operator new, and a launch's glue.
enum class Mode : unsigned char { host, kernel, unwatched };

inline thread_local Mode mode = Mode::host;

class Unwatched {
 public:
  Unwatched() : previous_(std::exchange(mode, Mode::unwatched)) {}
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;
  ~Unwatched() { mode = previous_; }

 private:
  Mode previous_;
};

// Host threads take turns. A launch holds this from its beginning to its end.
inline std::recursive_mutex turn;

struct FromHost : Unwatched {
  std::lock_guard<std::recursive_mutex> lock{turn};
};

// Until checker.cpp has made all else.
inline const Mode mode_at_start = std::exchange(mode, Mode::unwatched);

}  // namespace checker
