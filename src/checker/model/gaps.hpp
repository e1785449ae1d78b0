// The bytes that had no value when a struct was copied into a thread's own memory. Garbage's words
// travel further, but cannot stand for a member that is narrower than a word.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "flights.hpp"

namespace checker {

class Gaps {
 public:
  // `word_of` gives, for an address in `from`, the word of its origin, or 0 if it has a value.
  template <typename WordOf>
  void copy(const Running& running, Span from, WordOf word_of) {
    const Span to = running.thread->last_store;
    if (to.bytes != from.bytes) return;
    CopiedBytes bytes(from.bytes);
    for (Address at = from.start; at < from.end(); ++at) {
      bytes[at - from.start] = {word_of(at), *pointer_to(at)};
    }
    if (!running.stack.holds(to.start)) return on_stored(to.start, bytes);
    copies_[{to.start, to.bytes}] = bytes;
    longest_ = std::max(longest_, to.bytes);
    flights.begin(*running.thread, std::move(bytes), to.start == from.start);
  }

  // A parameter or a variable has got its first value, perhaps unseen.
  void arrives(Span span) {
    if (auto bytes = flights.land(span)) {
      copies_[{span.start, bytes->size()}] = *bytes;
      landed_.insert(span.start);
    } else if (landed_.erase(span.start) > 0) {
      store(span);
    }
  }

  void store(Span span) {
    for_copies_in(span, [](Address start, CopiedBytes& bytes, Span part) {
      std::fill_n(&bytes[part.start - start], part.bytes, CopiedByte{0, 0, true});
    });
  }

  // For each byte, the word of its origin, or 0 if it has a value. Empty if all have values.
  std::vector<std::uint32_t> words_in(Span span) {
    std::vector<std::uint32_t> words;
    for_copies_in(span, [&](Address start, const CopiedBytes& bytes, Span part) {
      bool checked = false;
      for (Address at = part.start; at < part.end(); ++at) {
        if (bytes[at - start].word == 0) continue;
        // No hook sees a function return, and another put its parameters in the same place.
        if (!std::exchange(checked, true) && !stand_at(start, bytes)) return;
        words.resize(span.bytes);
        words[at - span.start] = bytes[at - start].word;
      }
    });
    return words;
  }

  void clear() {
    copies_.clear();
    landed_.clear();
    longest_ = 0;
    flights = {};
  }

  Flights flights;
  // Hears of each partly unset copy into shared or global memory.
  std::function<void(Address to, const CopiedBytes& bytes)> on_stored;

 private:
  // Calls visit(start, bytes, part) for each copy that shares a part with the span.
  template <typename Visit>
  void for_copies_in(Span span, Visit visit) {
    for (auto copy = copies_.lower_bound({span.start - longest_, 0});
         copy != copies_.end() && copy->first.first < span.end(); ++copy) {
      const auto [start, size] = copy->first;
      const Address begin = std::max(span.start, start), end = std::min(span.end(), start + size);
      if (begin < end) visit(start, copy->second, Span{begin, end - begin});
    }
  }

  // By start and size. They may overlap, as a copy into a member does with one into its struct.
  std::map<std::pair<Address, std::size_t>, CopiedBytes> copies_;
  std::set<Address> landed_;
  std::size_t longest_ = 0;
};

}  // namespace checker
