// What is running now: the launch, and where each thread of its block stands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <hip/detail/launch.hpp>

#include "locals.hpp"
#include "region.hpp"
#include "shelf.hpp"

namespace checker {

using hip_cpu::count_of;

// Counts the steps of watched threads: accesses, rounds of loops, and pauses.
using Moment = std::uint64_t;

// A call that has not returned, or a loop that has not ended.
struct Frame {
  Site site;
  std::uint32_t locals = 0;  // That a call's caller has.
  const Place* loop = nullptr;
  std::uint64_t round = 0;
  Moment began = 0;
  std::uint64_t registers = 0;  // A hash of those that the last round handed on.

  [[nodiscard]] bool is_loop() const { return loop != nullptr; }
  bool operator==(const Frame& other) const { return site == other.site && round == other.round; }
};

struct Thread {
  std::vector<Frame> frames{{Sites::root}};
  Site last_access = Sites::root;
  Locals locals;
  Marks offers, offered;  // To the shuffle that it is in, and to the last that was made.
  Moment paused = 0;
  bool returned = false, yielded = false;
  bool signalled = false;  // It has made an atomic access or a volatile load.
  bool in_doubt = false;   // A value from left-out work has decided one of its branches.

  [[nodiscard]] Site site() const { return frames.back().site; }
};

inline constexpr unsigned most_views = 16;  // Extern arrays that one kernel's accesses tell apart.

// A word of a launch's arguments, which may be a pointer.
struct ArgumentWord {
  Address value;
  Region* region;  // That it points into, if any.
  std::size_t argument;
};

inline std::string coordinates(std::uint64_t number, dim3 sides) {
  return "(" + std::to_string(number % sides.x) + ", " +
         std::to_string(number / sides.x % sides.y) + ", " +
         std::to_string(number / sides.x / sides.y) + ")";
}

// Why a block lets others run.
enum class Wait : unsigned char {
  none,
  turn,   // It could go on at once.
  polls,  // It keeps reading global memory.
  stuck,  // Nothing in it can change until global memory does.
  grid
};

struct Running {
  Moment moment = 0;
  unsigned number = 0;  // Of the thread, in its block.
  Thread* thread = nullptr;
  Site site = Sites::root;  // The last that it came to.
  Span stack;

  const hip_cpu::Launch* launch = nullptr;
  std::uint64_t launch_number = 0, block = 0;
  Line launch_line;
  const char* kernel = "";
  const Kernel::Parameter* parameters = nullptr;
  std::vector<ArgumentWord> arguments;
  std::vector<const char*> view_names;  // Of the kernel's extern arrays.
  std::vector<Region*> regions;         // That the launch's watched blocks have touched.
  bool only_barriers = false, hands_off = false;
  unsigned thread_count = 0;
  std::size_t resident = 1;               // The blocks that have begun, and not ended.
  std::uint64_t changes = 0;              // Counts all that may end a wait for global memory.
  std::optional<unsigned> failed_thread;  // The others go on only to show what it raced with.

  // These belong to the block.
  unsigned slot = 0;        // No other resident block has the same.
  unsigned lanes_held = 0;  // At the end of a loop, until the rest of their wavefront leaves it.
  bool any_signalled = false, barrier_failed = false, at_grid_barrier = false;
  Wait wait = Wait::none;
  Span polled;
  std::vector<Thread> threads;

  void block_swaps(Shelf& shelf) {
    shelf.swap(block, slot, lanes_held, any_signalled, at_grid_barrier, threads);
  }

  // Resident blocks have their shared memory at the same addresses. This tells those places apart.
  [[nodiscard]] Address key_of(Address address, const Region& region) const {
    return region.shared() ? address + (Address{slot} << 48) : address;
  }

  [[nodiscard]] std::uint64_t blocks() const { return count_of(launch->grid); }

  [[nodiscard, gnu::cold]] std::string thread_name(unsigned which) const {
    return "thread " + coordinates(which, launch->block);
  }
  [[nodiscard, gnu::cold]] std::string who(unsigned which, std::uint64_t of_block) const {
    return "block " + coordinates(of_block, launch->grid) + ", " + thread_name(which);
  }
  [[nodiscard]] std::string who(unsigned which) const { return who(which, block); }
  [[nodiscard]] std::string who() const { return who(number); }
};

}  // namespace checker
