// The bytes that had no value when a struct was copied into a thread's own memory. Garbage's words
// travel further, but cannot stand for a member that is narrower than a word.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "running.hpp"

namespace checker {

class Gaps {
 public:
  // `word_of` gives, for an address in `from`, the word of its origin, or 0 if it has a value.
  template <typename WordOf>
  void copy(const Running& running, Span from, WordOf word_of) {
    const Address to = running.last_store.start;
    if (running.last_store.bytes != from.bytes || !running.stack.holds(to)) return;
    std::vector<Byte> bytes;
    for (Address at = from.start; at < from.end(); ++at) {
      bytes.push_back({word_of(at), *pointer_to(at)});
    }
    copies_.erase(copies_.lower_bound(to), copies_.lower_bound(to + from.bytes));
    copies_[to] = std::move(bytes);
  }

  void store(Span span) {
    for (auto copy = first_after(span.start); copy != copies_.end() && copy->first < span.end();
         ++copy) {
      auto& [start, bytes] = *copy;
      const Address end = std::min(span.end(), start + bytes.size());
      for (Address at = std::max(span.start, start); at < end; ++at)
        bytes[at - start] = {0, 0, true};
    }
  }

  // For each byte, the word of its origin, or 0 if it has a value. Empty if all have values.
  std::vector<std::uint32_t> words_in(Span span) {
    std::vector<std::uint32_t> words;
    auto checked = copies_.end();
    bool intact = false;
    for (Address at = span.start; at < span.end(); ++at) {
      const auto copy = first_after(at);
      if (copy == copies_.end() || copy->first > at) continue;
      const std::uint32_t word = copy->second[at - copy->first].word;
      if (word == 0) continue;
      if (std::exchange(checked, copy) != copy) intact = is_intact(copy->first, copy->second);
      if (!intact) continue;
      words.resize(span.bytes);
      words[at - span.start] = word;
    }
    return words;
  }

  void clear() { copies_.clear(); }

 private:
  struct Byte {
    std::uint32_t word;
    char value;
    bool overwritten = false;
  };
  using Copies = std::map<Address, std::vector<Byte>>;

  // No hook sees a function return, and another put its parameters in the same place.
  static bool is_intact(Address start, const std::vector<Byte>& bytes) {
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (!bytes[i].overwritten && bytes[i].value != *pointer_to(start + i)) return false;
    }
    return true;
  }

  // The first copy that ends after the address.
  Copies::iterator first_after(Address address) {
    const auto next = copies_.upper_bound(address);
    if (next == copies_.begin()) return next;
    const auto last = std::prev(next);
    return address - last->first < last->second.size() ? last : next;
  }

  Copies copies_;
};

}  // namespace checker
