// What is running now: the launch, and where each thread of its block stands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <hip/core/block.hpp>

#include "mode.hpp"
#include "sites.hpp"

namespace checker {

// A call that has not returned, or a loop that has not ended.
struct Frame {
  Frame(Site at, bool waiting) : site(at), round(0), waits(waiting) {}

  Site site;
  std::uint32_t round : 31, waits : 1;

  bool operator==(const Frame& other) const { return site == other.site && round == other.round; }
};

struct LocalVariable {
  Span span;
  const char* name;
  bool is_array;
  std::size_t number_bytes;
  std::uint64_t unset;  // A bit for each of its first 64 numbers.
};

struct Thread {
  std::vector<Frame> frames{{Sites::root, false}};
  std::vector<LocalVariable> locals;
  Mode mode = Mode::unwatched;  // In which it paused.
  bool ran_kernel = false, returned = false;

  [[nodiscard]] Site site() const { return frames.back().site; }
};

struct Running {
  const hip_cpu::Launch* launch = nullptr;
  const char* kernel = "";
  unsigned thread_count = 0, number = 0;
  bool barrier_failed = false;
  Thread* thread = nullptr;
  Span stack;
  std::array<Thread, hip_cpu::most_threads> threads;

  [[nodiscard]] Line launch_line() const { return line_in(launch->file, launch->line); }
  [[nodiscard]] Site site_of(const void* instruction) const {
    return sites.enter(thread->site(), instruction);
  }
};

inline Running running;

// The thread never resumes, so what it was about to do never happens.
[[noreturn]] inline void stop_launch(hipError_t error = hipErrorLaunchFailure) {
  hip_cpu::Block::running->abandon(error);
}

inline std::uint64_t count_of(uint3 sides) {
  return std::uint64_t{sides.x} * sides.y * sides.z;
}

inline std::uint64_t block_number() {
  return (std::uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

inline std::string coordinates(std::uint64_t number, uint3 sides) {
  return "(" + std::to_string(number % sides.x) + ", " +
         std::to_string(number / sides.x % sides.y) + ", " +
         std::to_string(number / sides.x / sides.y) + ")";
}

inline std::string thread_name(unsigned thread) {
  return "thread " + coordinates(thread, blockDim);
}

inline std::string block_and_thread(unsigned thread = running.number,
                                    std::uint64_t block = block_number()) {
  return "block " + coordinates(block, gridDim) + ", " + thread_name(thread);
}

}  // namespace checker
