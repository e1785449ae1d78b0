// Follows a launch thread by thread, and judges each access and barrier.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "access.hpp"
#include "findings.hpp"
#include "memory_map.hpp"
#include "shared_history.hpp"
#include "sites.hpp"
#include "traffic.hpp"

namespace checker {

class Checker {
 public:
  MemoryMap memory;

  void launch_refused(const Line& line, const std::string& reason) {
    findings_.report(
        line, "launch refused", {reason},
        reason.find("shared") != std::string::npos
            ? "ask for less, or opt in first with hipFuncSetAttribute (up to 232448 bytes)"
            : "change the grid or the block, and call hipGetLastError() after a launch");
  }

  void launch_begins(const Line& line, std::size_t dynamic_bytes, std::size_t shared_limit) {
    launch_ = {line, dynamic_bytes, 0, shared_limit, false};
    ++launches_;
    memory.launch_begins(dynamic_bytes);
    history_.launch_begins();
  }

  void block_begins(void (*leave_thread)()) {
    leave_thread_ = leave_thread;
    threads_.assign(std::size_t{blockDim.x} * blockDim.y * blockDim.z, {});
    history_.block_begins();
  }

  void thread_is_next(unsigned thread) {
    if (thread / warp_lanes != thread_ / warp_lanes) traffic_.warp_ends();
    thread_ = thread;
  }

  void function_entered(const void* return_address) {
    call() = sites_.enter(call(), return_address);
  }
  void function_left() { call() = sites_.caller(call()); }

  void thread_pauses(bool at_barrier) {
    threads_[thread_].waiting = at_barrier;
    history_.thread_pauses();
  }

  void phase_ends() {
    traffic_.warp_ends();
    if (!launch_.stopped) check_barrier();
    if (!launch_.stopped) history_.phase_ends();
  }

  [[nodiscard]] bool launch_stopped() const { return launch_.stopped; }

  bool launch_ends() {
    traffic_.warp_ends();
    return !launch_.stopped;
  }

  void access(const void* instruction, Address address, std::size_t bytes, bool is_store,
              bool is_range) {
    const Region* const region = memory.find(address, bytes);
    const bool read_only =
        region == nullptr ? memory.is_constant(address) : region->kind == Region::Kind::builtin;
    if (read_only && !is_store) return;
    const Access access{
        sites_.enter(call(), instruction), thread_, address, bytes, is_store, is_range};
    if (region == nullptr || read_only) return stop_out_of_bounds(access);
    if (region->kind == Region::Kind::static_shared && !history_.knows(*region)) {
      count_static(*region);
    }
    if (region->shared()) history_.record(access, *region);
    traffic_.record(access, region->shared());
  }

  void misaligned(const void* instruction, Address address, std::size_t alignment) {
    const Access access{sites_.enter(call(), instruction), thread_, address, 0, false, false};
    findings_.report(
        sites_.line(access.site), "misaligned access",
        {block_and_thread(thread_) + " uses a type that needs a multiple of " +
         std::to_string(alignment) + " bytes at " + access.offset_in(memory.nearest(address))},
        "put the widest type first, or round the offset up to its alignment");
    stop();
  }

  void refuse(const void* instruction, const std::string& feature) {
    findings_.report(sites_.line(sites_.enter(call(), instruction)),
                     "the checker cannot model " + feature, {},
                     "check this kernel on a GPU, with compute-sanitizer");
    stop();
  }

  // Returns whether the program is clean.
  bool summarise() {
    traffic_.print(sites_, std::getenv("BANKS") != nullptr);
    std::printf("checker: %d finding%s in %zu launch%s\n", findings_.count(),
                findings_.count() == 1 ? "" : "s", launches_, launches_ == 1 ? "" : "es");
    return findings_.count() == 0;
  }

 private:
  struct Launch {
    Line line;
    std::size_t dynamic_bytes, static_bytes, shared_limit;
    bool stopped;
  };
  struct Thread {
    Site call = Sites::root;
    bool waiting = false;
  };

  Site& call() { return threads_[thread_].call; }

  // The thread never resumes, so the bad access never happens.
  void stop() {
    launch_.stopped = true;
    leave_thread_();
  }

  void stop_out_of_bounds(const Access& access) {
    const Line line = sites_.line(access.site);
    const Region* const near = memory.nearest(access.address);
    if (memory.is_global_variable(access.address)) {
      findings_.report(line, "the checker cannot model __device__ variables",
                       {access.describe(nullptr)},
                       "pass the kernel memory from hipMalloc, not a global variable");
    } else if (near == nullptr) {
      findings_.report(
          line, "global access out of bounds", {access.describe(near)},
          "check the index, and that the pointer came from hipMalloc and is not yet freed");
    } else if (near->kind == Region::Kind::dynamic_shared) {
      findings_.report(line, "shared access out of bounds",
                       {access.describe(near), launch_.line.text() + ": the launch gave " +
                                                   std::to_string(near->bytes) + " bytes"},
                       "give the launch the size in bytes, padding included, or mend the index");
    } else {
      findings_.report(
          line, near->shared() ? "shared access out of bounds" : "global access out of bounds",
          {access.describe(near) + ", which has " + std::to_string(near->bytes) + " bytes"},
          near->shared() ? "enlarge the array or mend the index: a launch's bytes do not extend it"
                         : "test the index against the size: edge blocks have spare threads");
    }
    stop();
  }

  // A kernel's static arrays are known only once it touches them.
  void count_static(const Region& region) {
    launch_.static_bytes += region.bytes;
    if (launch_.static_bytes + launch_.dynamic_bytes <= launch_.shared_limit) return;
    launch_refused(launch_.line, "it asks for " + std::to_string(launch_.dynamic_bytes) +
                                     " dynamic and " + std::to_string(launch_.static_bytes) +
                                     " static bytes of shared memory, and this kernel may have " +
                                     std::to_string(launch_.shared_limit));
    stop();
  }

  void check_barrier() {
    const auto first =
        std::find_if(threads_.begin(), threads_.end(), [](const Thread& t) { return t.waiting; });
    if (first == threads_.end()) return;
    const auto absent = std::find_if(threads_.begin(), threads_.end(), [&](const Thread& t) {
      return !t.waiting || t.call != first->call;
    });
    if (absent == threads_.end()) return;
    const auto index = [&](auto thread) {
      return static_cast<unsigned>(thread - threads_.begin());
    };
    findings_.report(
        sites_.line(first->call), "barrier not reached by every thread",
        {block_and_thread(index(first)) + " waits here, but " + thread_name(index(absent)) +
         (absent->waiting ? " waits at " + sites_.line(absent->call).text() : " has returned")},
        "put the test around the memory access, and leave __syncthreads() outside it");
    launch_.stopped = true;  // Whatever followed would only be a symptom.
  }

  Sites sites_;
  Findings findings_;
  SharedHistory history_{sites_, findings_};
  Traffic traffic_;
  Launch launch_{};
  std::size_t launches_ = 0;
  std::vector<Thread> threads_;
  unsigned thread_ = 0;
  void (*leave_thread_)() = nullptr;
};

}  // namespace checker
