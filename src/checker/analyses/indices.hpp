// An index beyond its array's declared size, though perhaps still inside the enclosing variable.
#pragma once

#include <optional>
#include <string>

#include "analysis.hpp"

namespace checker {

class Indices : public Analysis {
 public:
  using Analysis::Analysis;

  // The access itself is still to come. If it strays, the finding for that says more than this one.
  [[gnu::cold]] void beyond_array(Site site, long long index, const std::string& array_type) {
    report_if_pending();
    pending_ = {
        sites.line(site),
        "array index out of bounds",
        {running.who() + " uses index " + std::to_string(index) + " of an array " + array_type},
        "enlarge the array or mend the index",
        running.moment};
    accesses_since_ = 0;
  }

  void access(const Access& /*access*/) {
    if (pending_ && ++accesses_since_ > accesses_in_a_statement) report_if_pending();
  }
  void stray_access(const Access& access) {
    if (access.region == nullptr) report_if_pending();
    if (pending_ && pending_->line == sites.line(access.site)) pending_.reset();
    report_if_pending();
  }
  void thread_pauses(bool /*at_barrier*/) { report_if_pending(); }
  void thread_crashes() { report_if_pending(); }  // A wild index may be the crash's cause.

  void launch_ends() {
    if (pending_) context.report(*pending_);
    pending_.reset();
  }

 private:
  static constexpr int accesses_in_a_statement = 8;

  void report_if_pending() {
    if (pending_) stop();
  }
  [[noreturn, gnu::cold, gnu::noinline]] void stop() {
    context.stop(*std::exchange(pending_, std::nullopt));
  }

  std::optional<Finding> pending_;
  int accesses_since_ = 0;
};

}  // namespace checker
