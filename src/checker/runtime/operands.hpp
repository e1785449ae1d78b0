// What the instructions share: their operands' marks, and their accesses. They run in unwatched
// blocks too, on any host thread, and there they only move values.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include <hip/core/threads.hpp>
#include <kernelcheck/instructions.hpp>

#include "accesses.hpp"

namespace checker::instructions {

using namespace kernelcheck;

inline bool is_watched() {
  return mode == Mode::kernel;
}

// The call's arguments from `first` up to `end` steer it, and so must have values.
inline void require_values(unsigned first, unsigned end, Effect effect = Effect::call) {
  if (!is_watched()) return;
  const InMode busy;
  for (unsigned i = first; i < end; ++i) require_value(kernelcheck_arguments[i], effect);
}

[[noreturn]] inline void misused(const std::string& reason, const char* remedy) {
  hip_cpu::misused(reason.c_str(), remedy);
}

// Up to four bytes.
struct Word {
  std::uint32_t bits = 0, unset = 0;
  Tag origin = tags::none;
};

struct Pointer {
  // Take each before anything else can run, and overwrite the arguments' marks.
  static Pointer argument(unsigned number, const void* at) {
    return {static_cast<char*>(const_cast<void*>(at)),
            is_watched() ? Tag(kernelcheck_arguments[number].tag) : tags::none};
  }
  Pointer operator+(std::size_t bytes) const { return {at + bytes, tag}; }

  // One access of a watched thread.
  [[nodiscard]] Access touch(std::size_t bytes, std::size_t alignment, Action action) const {
    Place place{"", 0};
    place.alignment = static_cast<std::uint32_t>(alignment);
    return watch_range(run().running.thread->site(), place, at, bytes, action, tag);
  }

  // Each of these is one access, to so many words.
  void read(Word* words, std::size_t count, std::size_t alignment = 1) const {
    if (is_watched()) {
      const InMode busy;
      Access part = touch(4 * count, alignment, Action::load);
      part.bytes = 4;
      for (std::size_t i = 0; i < count; ++i, part.address += 4) {
        const Marks marks = the<Unset>().load(part);
        words[i] = {0, std::uint32_t(marks.unset), Tag(marks.tag)};
      }
    }
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&words[i].bits, at + 4 * i, 4);
  }
  void write(const Word* words, std::size_t count, std::size_t alignment = 1) const {
    if (is_watched()) {
      const InMode busy;
      Access part = touch(4 * count, alignment, Action::store);
      part.bytes = 4;
      for (std::size_t i = 0; i < count; ++i, part.address += 4)
        the<Unset>().store(part,
                           {words[i].unset, words[i].unset != 0 ? words[i].origin : tags::none},
                           words[i].bits);
    }
    for (std::size_t i = 0; i < count; ++i) std::memcpy(at + 4 * i, &words[i].bits, 4);
  }

  char* at;
  Tag tag;
};

// In spaces.cpp.
StateSpace space_of(Pointer pointer);
void require_space(Pointer pointer, StateSpace space);

// In split_barriers.cpp. Bulk copies of so many bytes will end with the barrier's present phase.
void before_copies_to(Pointer barrier);
void after_copies_to(Pointer barrier, std::size_t bytes);

// The platform's warp calls would take the first argument's marks for those of their own.
inline hip_cpu::Party lanes_named(hip_cpu::Lanes mask) {
  if (is_watched()) kernelcheck_arguments[0] = {};
  return hip_cpu::named(mask);
}

}  // namespace checker::instructions
