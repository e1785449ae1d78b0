// Partly unset structs on their way into or out of a function. The hooks see g++ copy an argument
// or a result, but not hand that copy over. So it is known again by its bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "running.hpp"

namespace checker {

struct CopiedByte {
  std::uint32_t word;  // Of its origin, or 0 if it has a value.
  char held;
  bool overwritten = false;
};
using CopiedBytes = std::vector<CopiedByte>;

inline bool stand_at(Address start, const CopiedBytes& bytes) {
  return std::all_of(bytes.begin(), bytes.end(), [&](const CopiedByte& byte) {
    return *pointer_to(start++) == byte.held || byte.overwritten;
  });
}

// Of the thread that runs.
class Flights {
 public:
  [[nodiscard]] bool empty() const { return all_.empty(); }

  // The thread's last store is the copy's.
  void begin(const Thread& thread, CopiedBytes bytes, bool is_result) {
    const Address to = thread.last_store.start;
    if (!empty() && all_.back().to == to) all_.pop_back();
    if (all_.size() == most) all_.erase(all_.begin());
    all_.push_back({std::move(bytes), to, thread.frames.size(), is_result});
  }

  // Arguments are copied from the last to the first, so the newest is the first parameter's.
  std::optional<CopiedBytes> land(Span span) {
    const auto flight = newest_like(span);
    if (flight == all_.end()) return std::nullopt;
    CopiedBytes bytes = std::move(flight->bytes);
    all_.erase(flight);
    return bytes;
  }

  [[nodiscard]] bool is_result(Span span) {
    const auto flight = newest_like(span);
    return flight != all_.end() && flight->is_result;
  }

  // A struct with all its values may have the same bytes as one without. It gets a flight too.
  void keep_apart(const Thread& thread, Span from) {
    const auto twin = newest_like(from);
    if (twin == all_.end()) return;
    CopiedBytes bytes = twin->bytes;
    for (CopiedByte& byte : bytes) byte.word = 0;
    begin(thread, std::move(bytes), thread.last_store.start == from.start);
  }

  // The function that made them has gone on to other work, so they were no arguments.
  void end_those_of(const Thread& thread) {
    while (!empty() && all_.back().depth > thread.frames.size()) all_.pop_back();
  }

 private:
  struct Flight {
    CopiedBytes bytes;
    Address to;
    std::size_t depth;
    bool is_result;
  };
  static constexpr std::size_t most = 8;

  std::vector<Flight>::iterator newest_like(Span span) {
    const auto found = std::find_if(all_.rbegin(), all_.rend(), [&](const Flight& flight) {
      // g++ may leave the padding at a struct's end out of a copy.
      return flight.bytes.size() <= span.bytes && stand_at(span.start, flight.bytes);
    });
    return found == all_.rend() ? all_.end() : std::prev(found.base());
  }

  std::vector<Flight> all_;
};

}  // namespace checker
