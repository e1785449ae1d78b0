// The library that a checked program links: the cpu platform's core, and all that watches it. It is
// one translation unit, so that the analyses are inlined into the hooks.
#include "mode.hpp"  // First: it keeps the hooks quiet while the rest is made.

#include <hip/core/core.hpp>

#include "call_hooks.hpp"
#include "compiler_hooks.hpp"
#include "launch_hooks.hpp"
#include "library_hooks.hpp"
#include "markers.hpp"

namespace checker {
namespace {

// Made after the rest of the checker and before the program's own objects; destroyed in between
// too.
struct Lifetime {
  Lifetime() {
    catch_signals();
    mode = mode_at_start;
  }
  ~Lifetime() { end_run(); }
} const lifetime;

}  // namespace
}  // namespace checker
