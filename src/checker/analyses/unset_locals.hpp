// A thread's own number that is used before it has a value, as in: float sum; sum += x;
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "analysis.hpp"

namespace checker {

class UnsetLocals : public Analysis {
 public:
  // Sound code may carry an array's unset elements along unused, so those count only when updated.
  void local_access(const void* instruction, Span touched, Action action) {
    for (LocalVariable& local : running.thread->locals) {
      if (local.unset == 0 || !local.span.holds(touched.start)) continue;
      const std::size_t first = (touched.start - local.span.start) / local.number_bytes;
      const std::size_t count = std::max<std::size_t>(touched.bytes / local.number_bytes, 1);
      const std::uint64_t numbers =
          first >= 64 ? 0 : (count >= 64 ? ~0ULL : (1ULL << count) - 1) << first;
      if ((local.unset & numbers) == 0) break;
      if (local.is_array ? action == Action::store && touched.start == just_read_
                         : action == Action::load) {
        report(running.site_of(instruction), local);
      }
      if (action == Action::store) local.unset &= ~numbers;
      just_read_ = action == Action::load && count == 1 ? touched.start : 0;
    }
  }

  void thread_pauses() { just_read_ = 0; }

 private:
  void report(Site site, const LocalVariable& local) {
    if (std::exchange(reported_, site) == site) return;
    findings.report({sites.line(site),
                     "uninitialised read of a local variable",
                     {block_and_thread() + " uses '" + local.name + "' before it has a value"},
                     "a local variable starts as garbage: give it a value where it is declared"});
  }

  Address just_read_ = 0;
  Site reported_ = Sites::root;
};

}  // namespace checker
