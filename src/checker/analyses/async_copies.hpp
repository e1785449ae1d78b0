// A touch of shared memory that an asynchronous copy may still be writing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "analysis.hpp"

namespace checker {

class AsyncCopies : public Analysis {
 public:
  using Analysis::Analysis;

  void block_begins() {
    if (!threads_.empty()) writers_.drop_all();
    threads_.clear();
  }

  void access(const Access& access) {
    if (!threads_.empty() && access.region->shared()) judge(access);
  }

  void copy_begins(const Access& destination, const void* queue) {
    if (!destination.region->shared()) return;  // Only a copy into shared memory can lag.
    threads_.resize(running.thread_count);
    threads_[running.number].push_back({destination, queue, 0});
    mark(destination, {destination.site, running.number});
  }

  void commit(const void* queue) {
    if (threads_.empty()) return;
    for (Copy& copy : threads_[running.number]) copy.commits += copy.queue == queue ? 1 : 0;
  }

  // Ends the thread's copies that at least `commits` commits have followed, and adds them to
  // `done`.
  void complete(unsigned thread, const void* queue, std::size_t commits,
                std::vector<Access>& done) {
    if (threads_.empty()) return;
    std::vector<Copy>& copies = threads_[thread];
    const auto ends = [&](const Copy& copy) {
      if (copy.queue != queue || copy.commits < commits) return false;
      mark(copy.destination, {});
      done.push_back(copy.destination);
      return true;
    };
    copies.erase(std::remove_if(copies.begin(), copies.end(), ends), copies.end());
  }

 private:
  struct Copy {
    Access destination;
    const void* queue;
    std::size_t commits;
  };
  struct Writer {
    Site site = Sites::root;
    unsigned thread = 0;
  };
  struct Writers {  // Of each byte.
    explicit Writers(const Region& region) : at(region.usable.bytes) {}
    std::vector<Writer> at;
  };

  void mark(const Access& access, Writer writer) {
    std::fill_n(&writers_.of(*access.region).at[access.offset()], access.bytes, writer);
  }

  [[gnu::noinline]] void judge(Access access) {
    const Writers* const writers = writers_.find(*access.region);
    for (std::size_t i = 0; writers != nullptr && i < access.bytes; ++i) {
      const Writer& writer = writers->at[access.offset() + i];
      if (writer.site == Sites::root) continue;
      if (std::exchange(reported_, access.site) != access.site) report(access, writer);
      return;
    }
  }

  [[gnu::cold]] void report(Access access, const Writer& writer) {
    context.findings.blame(sites.line(access.site), true);  // It would show as a race too.
    context.report({sites.line(access.site),
                    Kind::copy_not_awaited,
                    {access.describe(running.who()),
                     {sites.line(writer.site), running.thread_name(writer.thread) +
                                                   " starts a copy to there, and has not waited"}},
                    "commit the copy and wait for it, and only then synchronise the threads: a "
                    "barrier completes no copy"});
  }

  std::vector<std::vector<Copy>> threads_;  // Empty until the block starts a copy.
  PerRegion<Writers> writers_;
  Site reported_ = Sites::root;
};

}  // namespace checker
