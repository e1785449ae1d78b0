// The cpu platform's observer of a kernel's asynchronous copies.
#include <cstring>
#include <vector>

#include "accesses.hpp"

namespace checker {
namespace {

// A copy's destination is stored to once more by the thread that waits for it.
bool complete_copies(unsigned first, unsigned end, const void* queue, std::size_t commits) {
  const InMode busy;
  std::vector<Access> done;
  for (unsigned i = first; i < end; ++i) the<AsyncCopies>().complete(i, queue, commits, done);
  for (const Access& destination : done) the<Races>().late_store(destination);
  return !done.empty();
}

}  // namespace
}  // namespace checker

namespace hip_cpu::observer {

using namespace checker;
using checker::run;

void copy_begins(void* to, const void* from, std::size_t bytes, std::size_t zeros_after,
                 const void* queue) {
  if (mode == Mode::kernel && bytes + zeros_after > 0) {
    const InMode busy;
    const Site site = run().running.thread->site();
    const auto to_object = Tag(kernelcheck_arguments[0].tag),
               from_object = Tag(kernelcheck_arguments[1].tag);
    require_value(kernelcheck_arguments[2], Effect::address);
    const Place any{"", 0};
    const Access source =
        bytes > 0 ? watch_range(site, any, from, bytes, Action::load, from_object) : Access{};
    Access destination = watch_range(site, any, to, bytes + zeros_after, Action::store, to_object);
    if (destination.region != nullptr) the<AsyncCopies>().copy_begins(destination, queue);
    the<Unset>().fill(destination);
    destination.bytes = bytes;
    if (bytes > 0) the<Unset>().copy(destination, source);
  }
  std::memmove(to, from, bytes);
  std::memset(static_cast<char*>(to) + bytes, 0, zeros_after);
}
void copies_committed(const void* queue) {
  if (mode == Mode::kernel) the<AsyncCopies>().commit(queue);
}
void copies_awaited(const void* queue, std::size_t batches_left) {
  const unsigned own = run().running.number;
  if (mode == Mode::kernel) complete_copies(own, own + 1, queue, batches_left + 1);
}
bool all_copies_awaited(const void* queue) {
  return mode == Mode::kernel && complete_copies(0, run().running.thread_count, queue, 0);
}

}  // namespace hip_cpu::observer
