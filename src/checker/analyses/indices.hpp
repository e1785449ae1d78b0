// An index beyond its array's declared size, though perhaps still inside the enclosing variable,
// and a pointer that runs off a thread's local array.
#pragma once

#include <optional>
#include <string>

#include "analysis.hpp"

namespace checker {

class Indices : public Analysis {
 public:
  // The access itself is still to come. If it strays, the finding for that says more than this one.
  void beyond_array(Site site, long long index, const std::string& array_type) {
    report_if_pending();
    pending_ = {sites.line(site),
                kind,
                {block_and_thread() + " uses index " + std::to_string(index) + " of an array " +
                 array_type},
                remedy};
    accesses_since_ = 0;
  }

  void local_access(const void* instruction, Span touched, Action action) {
    const auto [address, bytes] = touched;
    for (const LocalVariable& local : running.thread->locals) {
      const Span& array = local.span;
      const Span guarded{array.start - kernelcheck::guard_bytes,
                         array.bytes + 2 * kernelcheck::guard_bytes};
      if (!local.is_array || !guarded.holds(address) || array.holds(address, bytes)) continue;
      const Region region{Region::Kind::device, array,
                          std::string("local array '") + local.name + "'"};
      const Access access{{action}, running.site_of(instruction), address, bytes, &region};
      pending_ = {sites.line(access.site),
                  kind,
                  {access.describe() + ", which has " + counted(array.bytes, "byte")},
                  remedy};
      return report_if_pending();
    }
  }

  void access(const Access& /*access*/) {
    if (pending_ && ++accesses_since_ > accesses_in_a_statement) report_if_pending();
  }
  void stray_access(const Access& access) {
    if (access.region == nullptr) report_if_pending();
    if (pending_ && pending_->line == sites.line(access.site)) pending_.reset();
    report_if_pending();
  }
  void thread_pauses() { report_if_pending(); }

  void report_if_pending() {
    if (!pending_) return;
    findings.report(*pending_);
    pending_.reset();
    stop_launch();
  }

  void launch_ends() {
    if (pending_) findings.report(*pending_);
    pending_.reset();
  }

 private:
  static constexpr int accesses_in_a_statement = 8;
  static constexpr const char* kind = "array index out of bounds";
  static constexpr const char* remedy = "enlarge the array or mend the index";

  std::optional<Finding> pending_;
  int accesses_since_ = 0;
};

}  // namespace checker
